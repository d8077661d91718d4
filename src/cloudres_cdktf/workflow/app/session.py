"""One command's hold on the output folder, and the stacks that it finds there.

What is built on attrs loads after the app has started, which `cloudres synth` would otherwise wait for.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from cloudres_cdktf.config import outdir
from cloudres_cdktf.config.manifest import configuration_files, read_manifest
from cloudres_cdktf.config.project import Project
from cloudres_cdktf.config.state import COMPLETED_LATER
from cloudres_cdktf.workflow.app.locks import OutputLock
from cloudres_cdktf.workflow.app.synthesis import synthesize
from cloudres_cdktf.workflow.model.errors import WorkflowError
from cloudres_cdktf.workflow.model.workspace_name import selected_workspace

if TYPE_CHECKING:
    from cloudres_cdktf.workflow.model.options import Options
    from cloudres_cdktf.workflow.model.results import Event
    from cloudres_cdktf.workflow.model.stacks import Stack
    from cloudres_cdktf.workflow.state.deployments import Deployment, Deployments


class Session(NamedTuple):
    stacks: list[Stack]
    """In dependency order."""
    departed: list[Deployment]
    deployments: Deployments
    lock: OutputLock
    restored: bool
    """Whether the stacks come from saved plans, and not from the app."""


def open_project(
    directory: Path | str,
    app: str | None,
    output: Path | str | None,
    skip_synth: bool,
    context: Mapping[str, object] | None = None,
) -> Project:
    """`app` and `output` take the place of the settings in cdktf.json. With `app`, it may be missing."""
    standalone = (app or (output and skip_synth)) and Project.locate(directory) is None
    project = Project(directory) if standalone else Project.find(directory)
    if output and not project.directory.samefile(directory):
        output = Path(directory, output).absolute()
    if context and skip_synth:
        raise WorkflowError("Context is for the app, which this command does not run. Leave it out.")
    return project.with_context(context or {}).overridden(
        {name: str(value) for name, value in (("app", app), ("output", output)) if value}
    )


@contextmanager
def open_session(
    project: Project,
    options: Options | None,
    *,
    on_event: Callable[[Event], None] | None,
    skip_synth: bool = False,
    hcl: bool = False,
    app_output: IO[str] | None = None,
    restore: Callable[[], list[Stack]] | None = None,
) -> Iterator[Session]:
    """`restore` fills the output folder in place of the app."""
    emit, output = on_event or (lambda _: None), project.output
    if skip_synth and not output.exists():
        read_manifest(output)
    with OutputLock(output, partial(_tell_of_waiting, emit)) as lock:
        if not skip_synth:
            lock.wait_until_unused()
        previous, before = configuration_files(output), _configurations(output)
        if restore:
            stacks = restore()
        elif skip_synth:
            from cloudres_cdktf.workflow.model.stacks import read_stacks

            stacks = read_stacks(output)
        else:
            env = lock.env | _for_the_app(options)
            preload = partial(import_module, "cloudres_cdktf.workflow.state.deployments")
            stacks = synthesize(project, hcl=hcl, app_output=app_output, env=env, meanwhile=preload)
        from cloudres_cdktf.workflow.state.deployments import Deployments

        deployments = Deployments(project)
        for annotation in (note for stack in stacks for note in stack.annotations):
            emit(annotation)
        live = {stack.directory.name for stack in stacks}
        # One that has just been written, and is not listed, is another App's in the same program.
        strays = [file for file, _ in before & _configurations(output) if file.parent.name not in live]
        departed = []
        if strays or not live.issuperset(deployments.stacks()):
            from cloudres_cdktf.workflow import Options  # Most syntheses do without them.
            from cloudres_cdktf.workflow.state import departures  # Most syntheses do without them.

            options = options or Options()
            departures.record_strays(strays, deployments, options)
            departed = departures.departed(stacks, deployments, options)
            for annotation in departures.warnings(departed):
                emit(annotation)
        if not skip_synth:
            outdir.remove_stale(output, previous, configuration_files(output))
        yield Session(stacks, departed, deployments, lock, restore is not None)


def _tell_of_waiting(emit: Callable[[Event], None], text: str) -> None:
    from cloudres_cdktf.workflow.model.results import Progress

    emit(Progress(None, text))


def _for_the_app(options: Options | None) -> dict[str, str]:
    env = {
        "TF_WORKSPACE": selected_workspace(options.workspace if options else None),
        COMPLETED_LATER: "1" if options and options.backend_config else None,
    }
    return {name: value for name, value in env.items() if value}


def _configurations(output: Path) -> set[tuple[Path, int]]:
    files = (outdir.configuration_in(folder) for folder in output.glob("stacks/*"))
    return {(file, file.stat().st_mtime_ns) for file in files if file}
