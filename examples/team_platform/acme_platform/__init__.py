"""What the platform team gives to the product teams."""

from acme_platform.constructs import Service, TeamStack
from acme_platform.policies import govern, has_an_owner, only_groups_and_robots, prod_needs_approval

__all__ = ["Service", "TeamStack", "govern", "has_an_owner", "only_groups_and_robots", "prod_needs_approval"]
