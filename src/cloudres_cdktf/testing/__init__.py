"""Assertions on a synthesized stack, for pytest or any other runner."""

from cloudres_cdktf.testing.configuration import Configuration, synthesize
from cloudres_cdktf.testing.matching import ABSENT, PRESENT, containing, exactly

__all__ = ["ABSENT", "PRESENT", "Configuration", "containing", "exactly", "synthesize"]
