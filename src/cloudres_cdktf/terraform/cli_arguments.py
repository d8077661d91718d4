"""The arguments that Terraform takes from `TF_CLI_ARGS` and `TF_CLI_ARGS_<command>`.

Users set them with Terraform's own commands in mind. One of ours runs several of those.
"""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from cloudres_cdktf.errors import CloudresError

COMMAND_GROUPS = ("state", "workspace", "providers", "metadata")
"""The commands whose names have a second word."""
_EVERY_COMMAND = "TF_CLI_ARGS"
_VARIABLES = {"-var", "-var-file"}
_SELECTING = {"-target", "-target-file", "-exclude", "-exclude-file", "-replace", "-invoke"}
_SETTLED_BY_THE_PLAN = {*_SELECTING, "-refresh", "-destroy", "-refresh-only"}
_LOCKING = {"-input", "-lock", "-lock-timeout"}
_RUNNING = {"-parallelism", "-compact-warnings", "-concise"}
_WITH_VALUE = {
    *(*_VARIABLES, *_SELECTING, "-parallelism", "-lock-timeout"),
    *("-out", "-generate-config-out", "-state", "-state-out", "-backup", "-backend-config"),
}
# These say only how a command reports or asks, which is up to us.
_OURS = {"-detailed-exitcode", "-auto-approve", "-out", "-raw"}
_REFUSED = {
    "-destroy": "`cloudres destroy` keeps the right order",
    "-refresh-only": "use --refresh-only",
    "-generate-config-out": "`cloudres import` writes the configuration",
}


class Flag(NamedTuple):
    name: str
    value: str | None
    words: tuple[str, ...]

    @property
    def is_on(self) -> bool:
        return self.name in _WITH_VALUE or (self.value or "").lower() not in ("0", "f", "false")


def flags(words: list[str]) -> list[Flag]:
    """With a value that follows as the next word, and with `--name` read as `-name`."""
    found, rest = [], iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        name = name[1:] if name.startswith("--") else name
        if name in _WITH_VALUE and not equals and (following := next(rest, None)) is not None:
            found.append(Flag(name, following, (word, following)))
        else:
            found.append(Flag(name, value if equals else None, (word,)))
    return found


def without_values(arguments: Sequence[str]) -> str:
    """A command for a log. Any value may be a secret, and so may a word after the command's name."""
    name = list(takewhile(lambda word: not word.startswith("-"), arguments))
    shown = name[: 2 if name and name[0] in COMMAND_GROUPS else 1]
    for flag in flags(list(arguments[len(shown) :])):
        if flag.name.startswith("-"):
            shown.append(flag.name if flag.value is None else f"{flag.name}=...")
        else:
            shown.append("..." if name else flag.name)
            name = name or [flag.name]
    return " ".join(shown)


def flags_for(command: str, env: Mapping[str, str]) -> list[Flag]:
    return [*_flags_in(_EVERY_COMMAND, env), *_flags_in(f"{_EVERY_COMMAND}_{command}", env)]


def backend_sources(env: Mapping[str, str]) -> list[str]:
    """The files and pairs that `init` is given as `-backend-config`."""
    sources: list[str] = []
    for flag in _flags_in(f"{_EVERY_COMMAND}_init", env):
        if flag.name == "-backend-config":
            sources = [*sources, flag.value] if flag.value else []  # An empty one takes back those before it.
    return sources


def refuse_other_plans(env: Mapping[str, str], *, applying: str | None, may_destroy: bool) -> None:
    """Refuse what would make another kind of plan than was asked for, or would be passed over in silence.

    `applying` is the Terraform command that the user's stands for, `apply` or `destroy`, if any.
    """
    planned = {flag[:2] for flag in flags_for("plan", env)}
    late = [f"{_EVERY_COMMAND}_{command}" for command in dict.fromkeys(["apply", applying]) if applying]
    for variable in (_EVERY_COMMAND, f"{_EVERY_COMMAND}_plan", *late):
        for flag in _flags_in(variable, env):
            if not flag.is_on or (flag.name == "-destroy" and may_destroy):
                continue
            if flag.name in _REFUSED:
                raise CloudresError(f"Take {flag.name} out of {variable}: {_REFUSED[flag.name]}.")
            if variable in late and flag.name in _SELECTING | _VARIABLES and flag[:2] not in planned:
                raise CloudresError(
                    f"{flag.name} in {variable} would have no effect, since cloudres applies a saved plan. "
                    f"Put it in {_EVERY_COMMAND}_plan."
                )


def fitted_to(command: str, env: Mapping[str, str], *, opentofu: bool) -> dict[str, str]:
    """New values for the variables that hold flags which this command of ours must not get."""
    unwanted = _OURS | (set() if command == "plan" else _SETTLED_BY_THE_PLAN)
    not_taken = set() if command in ("plan", "apply") else _RUNNING
    if command not in ("plan", "apply", "init"):
        # OpenTofu may need variables to open the state.
        not_taken = not_taken | _LOCKING | (set() if opentofu else _VARIABLES)
    fitted = {}
    for variable, out in ((_EVERY_COMMAND, unwanted | not_taken), (f"{_EVERY_COMMAND}_{command}", unwanted)):
        given = _flags_in(variable, env)
        if any(flag.name in out for flag in given):
            fitted[variable] = shlex.join(
                word for flag in given if flag.name not in out for word in flag.words
            )
    return fitted


def _flags_in(variable: str, env: Mapping[str, str]) -> list[Flag]:
    try:
        return flags(shlex.split(env.get(variable, "")))
    except ValueError as error:
        raise CloudresError(f"Cannot split {variable} into arguments: {error}.") from None
