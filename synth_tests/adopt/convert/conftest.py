import json

import pytest


@pytest.fixture
def project(tmp_path, small_bindings):
    """An empty project that has the small providers' bindings. Its path has a space and an accent."""
    folder = tmp_path / "mon café"
    folder.mkdir()
    (folder / "imports").symlink_to(small_bindings / "imports")
    settings = {"language": "python", "app": "python main.py", "codeMakerOutput": "imports"}
    (folder / "cdktf.json").write_text(json.dumps(settings))
    return folder
