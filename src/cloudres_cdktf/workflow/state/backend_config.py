"""Backend settings that are given to `init`, by `--backend-config` or in `TF_CLI_ARGS_init`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import attrs

from cloudres_cdktf.config.files.module_files import as_json, json_value, literally
from cloudres_cdktf.hcl_syntax import parse_expression, parse_file
from cloudres_cdktf.terraform.cli_arguments import backend_sources, flags_for
from cloudres_cdktf.workflow.model.context import CommandContext
from cloudres_cdktf.workflow.model.errors import WorkflowError

_ABOUT_THE_BACKEND = ("-backend-config", "-reconfigure", "-migrate-state", "-force-copy")


@attrs.frozen
class InitRequest:
    """What one command asks of every stack's `init`."""

    sources: tuple[str, ...] = attrs.field(repr=False)
    """Files and `KEY=VALUE` pairs. A later one wins."""
    reconfigure: bool
    migrate: bool
    other_words: tuple[str, ...] = attrs.field(repr=False)

    @classmethod
    def of(cls, context: CommandContext) -> InitRequest:
        options = context.options
        exported = flags_for("init", {name: v for name, v in context.env.items() if name != "TF_CLI_ARGS"})
        switches = {flag.name for flag in exported if flag.is_on}
        migrate = options.migrate_state or not switches.isdisjoint({"-migrate-state", "-force-copy"})
        return cls(
            (*backend_sources(context.env), *context.environment.backend_config),
            reconfigure=options.reconfigure or ("-reconfigure" in switches and not migrate),
            migrate=migrate and not options.reconfigure,
            other_words=tuple(
                w for flag in exported if flag.name not in _ABOUT_THE_BACKEND for w in flag.words
            ),
        )

    def settings(self, directory: Path) -> dict[str, Any]:
        """As Terraform JSON would hold them. A relative file is found from `directory`, as Terraform does."""
        settings: dict[str, Any] = {}
        for source in self.sources:
            key, equals, text = source.partition("=")
            settings |= {key.strip(): _pair_value(key, text)} if equals else _read(directory / source)
        return settings


def _pair_value(key: str, text: str) -> Any:
    if key.strip() in ("endpoints", "assume_role", "assume_role_with_web_identity") or text.startswith('["'):
        return json_value(parse_expression(text, key))
    return literally(text)


def _read(file: Path) -> dict[str, Any]:
    if not file.is_file():
        raise WorkflowError(f"There is no backend file {file}. Give a file, or KEY=VALUE.")
    if file.suffix != ".json":
        return as_json(parse_file(file))
    try:
        return dict(literally(json.loads(file.read_bytes())))
    except (ValueError, TypeError) as error:
        raise WorkflowError(f"{file} must hold one JSON object of backend settings: {error}.") from None
