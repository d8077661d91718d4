"""From a construct tree to files."""

from cloudres_cdktf.synth.app import App
from cloudres_cdktf.synth.stacks import resolve, synthesize_stack

__all__ = ["App", "resolve", "synthesize_stack"]
