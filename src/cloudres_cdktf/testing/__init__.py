"""Assertions on a synthesized stack, and real deployments, for pytest or any other runner."""

from cloudres_cdktf.testing.configuration import Configuration, synthesize
from cloudres_cdktf.testing.deployment import deployed
from cloudres_cdktf.testing.matching import ABSENT, PRESENT, containing, exactly
from cloudres_cdktf.testing.policies import assert_violates, violations
from cloudres_cdktf.tree.policy.violations import Violation

__all__ = [
    "ABSENT",
    "PRESENT",
    "Configuration",
    "Violation",
    "assert_violates",
    "containing",
    "deployed",
    "exactly",
    "synthesize",
    "violations",
]
