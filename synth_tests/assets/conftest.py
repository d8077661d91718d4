import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project as the working directory, with a space in its path."""
    folder = tmp_path.resolve() / "my project"
    folder.mkdir()
    (folder / "cdktf.json").write_text("{}")
    monkeypatch.chdir(folder)
    monkeypatch.setattr("cloudres_cdktf.tree.backends.STARTING_FOLDER", folder)
    return folder
