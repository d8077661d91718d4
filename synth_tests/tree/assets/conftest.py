import pytest


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project as the working directory, with a space in its path."""
    folder = tmp_path.resolve() / "my project"
    folder.mkdir()
    (folder / "cdktf.json").write_text("{}")
    monkeypatch.chdir(folder)
    monkeypatch.setattr("cloudres_cdktf.hosts.host.start_folder", lambda: str(folder))
    return folder
