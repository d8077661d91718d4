import os
import shutil
import socket
import stat
import subprocess
import tempfile
from pathlib import Path

import pytest

from synth_tests.support.projects import PlainProject
from synth_tests.support.state_server import StateServer
from synth_tests.support.teams import Team
from synth_tests.support.tools import program


@pytest.fixture
def project(tmp_path):
    program("terraform")
    return PlainProject(tmp_path / "mon projet é")


def copy_installation(prefix, target):
    if (prefix / "conda-meta").is_dir():
        # conda-forge's programs have their prefix written into them, and a clone rewrites it.
        command = [program("micromamba"), "create", "--yes", "--quiet", "--prefix", target, "--clone", prefix]
        subprocess.run(command, check=True, env={**os.environ, "MAMBA_REGISTER_ENVS": "false"})
    else:
        shutil.copytree(prefix, target, symlinks=True)


@pytest.fixture(scope="session")
def postgres():
    """The address of a PostgreSQL on loopback, which lives as long as the test run."""
    pwd = pytest.importorskip("pwd")
    # PostgreSQL refuses to run as root, and `nobody` cannot enter pytest's temporary folders.
    nobody = pwd.getpwnam("nobody")
    owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="cloudres-pg-") as folder, socket.socket() as probe:
        os.chown(folder, owner.get("user", -1), owner.get("group", -1))
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()

        pg_ctl = Path(program("pg_ctl")).resolve()
        if owner and not all(parent.stat().st_mode & stat.S_IXOTH for parent in pg_ctl.parents):
            # Nor can it reach a checkout in root's home.
            copy_installation(pg_ctl.parents[1], Path(folder, "server"))
            pg_ctl = Path(folder, "server", "bin", "pg_ctl")

        def control(*arguments):
            command = [pg_ctl, "--pgdata=data", "--silent", *arguments]
            subprocess.run(command, cwd=folder, check=True, env={**os.environ, "LC_ALL": "C"}, **owner)

        control("initdb", "--options=--username=test --auth=trust --no-sync")
        control("start", "--log=log", f"--options=-h 127.0.0.1 -p {port} -k '' -F")
        try:
            yield f"postgres://test@127.0.0.1:{port}/postgres?sslmode=disable"
        finally:
            control("stop", "--mode=immediate")


@pytest.fixture
def state_server():
    with StateServer() as server:
        yield server


@pytest.fixture(params=["local", "pg", pytest.param("s3", marks=pytest.mark.compat)])
def shared_backend(request, tmp_path):
    """Makes, from a name, a backend that every checkout reaches."""
    return backends(request, request.param, tmp_path)


def backends(request, kind, tmp_path):
    if kind == "local":
        return lambda name: {"local": {"path": str(tmp_path / "states" / f"{name}.tfstate")}}
    if kind == "pg":
        address, prefix = request.getfixturevalue("postgres"), f"s{abs(hash(request.node.nodeid))}"
        return lambda name: {"pg": {"conn_str": address, "schema_name": f"{prefix}_{name}"}}
    request.getfixturevalue("moto").client("s3").create_bucket(Bucket="states")
    return lambda name: {
        "s3": {"bucket": "states", "key": name, "use_path_style": True, "use_lockfile": True}
    }


@pytest.fixture
def team(tmp_path, binary, monkeypatch):
    monkeypatch.setenv("TERRAFORM_BINARY_NAME", binary)
    monkeypatch.setenv("CLOUDRES_CORE", "python")
    return Team(tmp_path)
