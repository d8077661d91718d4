"""The report of `cloudres provider upgrade`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from cloudres_cdktf.common.files import from_here
from cloudres_cdktf.workflow.model.upgrades import ProviderUpgrade, SchemaChange


def lines(upgrades: Sequence[ProviderUpgrade], *, dry_run: bool) -> Iterator[str]:
    if not upgrades:
        yield "The project has no providers."
    for upgrade in upgrades:
        is_split = sum(other.source == upgrade.source for other in upgrades) > 1
        yield from _upgrade(
            upgrade, f" (in {', '.join(upgrade.stacks)})" if is_split and upgrade.stacks else ""
        )
    if any(upgrade.old_version != upgrade.new_version for upgrade in upgrades):
        yield ""
        if dry_run:
            yield "Nothing was changed. Run this without --dry-run to upgrade."
        elif any(upgrade.changes for upgrade in upgrades):
            yield "Upgraded. Change the lines above, then check the plan with `cloudres diff`."
        else:
            yield "Upgraded. Check the plan with `cloudres diff`."


def _upgrade(upgrade: ProviderUpgrade, where: str) -> Iterator[str]:
    source, old, new = upgrade.source, upgrade.old_version, upgrade.new_version
    if old == new:
        reason = f'within "{upgrade.constraint}"' if upgrade.constraint else "the newest"
        yield f"{source} stays at {old or 'its version'}{where}, {reason}."
    elif not old:
        yield f"{source} -> {new}{where}. It had no version to compare with."
    else:
        yield f"{source} {old} -> {new}{where}"
        yield from map(_change, upgrade.changes)
        if not upgrade.changes:
            yield "  No change of the schema affects this app."
        others, added = upgrade.other_changes, upgrade.added_types
        yield f"  Changes in what the app does not use: {others:,}. New types: {added:,}."


def _change(change: SchemaChange) -> str:
    place = f"{from_here(Path(change.file))}:{change.line}: " if change.file else ""
    others = f" and {len(change.paths) - 1:,} more" if change.paths[1:] else ""
    return f"  {place}{change.subject} {change.text} ({change.paths[0]}{others})"
