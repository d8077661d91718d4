"""Running the project's app, under the contract that the `cdktf` CLI set."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from cloudres_cdktf.common.interruption import Interruption
from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.app_command import with_runner
from cloudres_cdktf.config.manifest import MANIFEST
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.errors import NODE_MISSING, SynthError
from cloudres_cdktf.workflow.model.stacks import Stack, read_stacks

_COMMAND_NOT_FOUND = 127
_LAUNCHER = Path(__file__).parents[2] / "guard" / "launch.py"
_NEEDS_NODE = re.compile(rf"jsii.*FileNotFoundError|{re.escape(NODE_MISSING)}", re.DOTALL)


def run_app(
    project: Project,
    env: Mapping[str, str],
    *,
    hcl: bool = False,
    app_output: IO[str] | None = None,
    finish: Callable[[list[Stack]], list[Stack]] = list,
) -> list[Stack]:
    """Run the app. If anything fails, the output folder is left as it was.

    What the app prints goes to the file `app_output`. Without one it is kept for the error message.
    """
    if not project.app:
        raise SynthError(f'{project.file} names no app. Add "app": "python main.py", or pass --app.')
    stamp = _manifest_stamp(project)
    with outdir.preserved(project.output):
        _run(project.app, project, hcl, app_output, env)
        if _manifest_stamp(project) in (None, stamp):
            raise SynthError(
                f"`{project.app}` wrote no {MANIFEST} into {project.output}. "
                "Does it call app.synth()? "
                'If it gives App an outdir, set "output" in cdktf.json to the same folder.'
            )
        stacks = finish(read_stacks(project.output))
        if hcl:
            from cloudres_cdktf.hcl.stacks import rewrite_as_hcl  # Other syntheses do without it.

            rewrite_as_hcl(project.output, {}, env=env, cwd=project.directory)
            stacks = read_stacks(project.output)
    return stacks


def _manifest_stamp(project: Project) -> tuple[int, int] | None:
    with suppress(FileNotFoundError, NotADirectoryError):
        status = (project.output / MANIFEST).stat()
        return status.st_ino, status.st_mtime_ns
    return None


def _run(
    command: str, project: Project, hcl: bool, app_output: IO[str] | None, given: Mapping[str, str]
) -> None:
    env = {name: value for name, value in given.items() if not name.startswith("TF_VAR_")} | {
        "PATH": app_search_path(project, given),
        # As written, since an app may put `app.outdir` into its configuration.
        "CDKTF_OUTDIR": project.output_as_written,
        "CDKTF_CONTEXT_JSON": json.dumps(project.context),
        "CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS": "true",
        "CLOUDRES_GUARD": "1",
        # The core's own HCL changes values. Our App reads the second variable; any other writes JSON.
        "SYNTH_HCL_OUTPUT": "false",
        "CLOUDRES_HCL_OUTPUT": "true" if hcl else "false",
    }
    if project.core and not env.get("CLOUDRES_CORE"):
        env["CLOUDRES_CORE"] = project.core
    # An app that imports `constructs` first would print a long traceback about it, so look before showing.
    lacks_node = shutil.which(env.get("JSII_NODE", "node"), path=env["PATH"]) is None
    shown_to = None if lacks_node and env.get("CLOUDRES_CORE") != "python" else app_output
    launcher = f'"{_LAUNCHER}"' if sys.platform == "win32" else shlex.quote(str(_LAUNCHER))
    process = subprocess.Popen(
        with_runner(command, project.directory, launcher),
        shell=True,
        cwd=project.directory,
        env=env,
        stdout=shown_to or subprocess.PIPE,
        stderr=None if shown_to else subprocess.STDOUT,
        start_new_session=True,
    )
    interruption = Interruption()

    def stop_shell_and_children() -> None:
        with suppress(ProcessLookupError):
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
            else:
                os.killpg(process.pid, signal.SIGKILL)

    with interruption.catching_signals(stop_shell_and_children):
        printed = (process.communicate()[0] or b"").decode(errors="replace")
    if interruption.requested:
        raise KeyboardInterrupt
    if lacks_node and process.returncode and _NEEDS_NODE.search(printed):
        raise SynthError(NODE_MISSING)
    if app_output and printed:
        print(printed, end="", file=app_output, flush=True)
        printed = ""
    if process.returncode:
        hint = f' Check "app" in {project.file}.' if process.returncode == _COMMAND_NOT_FOUND else ""
        raise SynthError(f"`{command}` ended with status {process.returncode}.{hint}\n{printed}".rstrip())


def app_search_path(project: Project, env: Mapping[str, str]) -> str:
    """A PATH on which `python` is the project's, even where no environment was activated."""
    path, ours = env.get("PATH", os.defpath), Path(sys.executable).parent
    local = project.directory / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
    installed_as_tool = any(
        Path(sys.prefix, name).exists() for name in ("pipx_metadata.json", "uv-receipt.toml")
    )
    if env.get("VIRTUAL_ENV"):
        folders = [path]
    elif local.is_dir():
        folders = [str(local), path]
    elif sys.prefix != sys.base_prefix and not installed_as_tool:
        folders = [str(ours), path]
    else:
        folders = [path, str(ours)]
    return os.pathsep.join(folders)
