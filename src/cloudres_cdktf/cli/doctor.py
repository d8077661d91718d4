"""`cloudres doctor`."""

from __future__ import annotations

import sys

import click

from cloudres_cdktf.workflow import examine


@click.command("doctor")
def command() -> None:
    """Check Python, the core, Node, Terraform, cdktf.json and the generated bindings."""
    healthy = True
    for finding in examine():
        healthy &= finding.ok
        head = f"{'ok' if finding.ok else 'PROBLEM':<8} {finding.subject:<10} "
        text = finding.text.replace("\n", "\n" + " " * len(head))
        click.echo(click.style(head, fg="green" if finding.ok else "red") + text)
    sys.exit(0 if healthy else 1)
