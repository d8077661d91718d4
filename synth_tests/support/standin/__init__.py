"""A provider that lets real Terraform and OpenTofu validate, plan, apply and import any schema.

It proves structure and types, not the checks of the provider it stands in for.

    with StandIn() as standin:
        hcloud = standin.serve("hetznercloud/hcloud", "1.68.0", schema)
        hcloud.data["hcloud_location"] = {"network_zone": "eu-central"}
        subprocess.run(["terraform", "init"], env=os.environ | standin.env())
"""

import os

# gRPC's fork handlers would log to the stderr of every program that a test starts.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

from .host import StandIn
from .provider import Provider

__all__ = ["Provider", "StandIn"]
