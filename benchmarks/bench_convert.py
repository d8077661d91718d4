"""Converting 5,000 lines of HCL, beside the synthesis of one resource."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import APPS, CLOUDRES, PYTHON, Comparison, Contender

CHAIN = APPS / "chain.py"
TARGETS = 125

HEAD = """\
variable "regions" {
  type = list(string)
}

variable "entities" {
  type = map(object({ cluster = string }))
}

locals {
  labels = { team = "platform" }
}
"""

TARGET = """
# Stage {number} of the rollout.
resource "google_clouddeploy_target" "stage_{number}" {{
  name             = "stage-{number}-${{var.regions[0]}}"
  location         = element(var.regions, {number})
  require_approval = length(var.regions) > 1 ? true : false
  labels           = merge(local.labels, {{ stage = "{number}" }})

  description = <<-EOT
    Comes before ${{google_clouddeploy_target.stage_{following}.name}}.
  EOT

  deploy_parameters = {{
    regions = join(",", [for region in var.regions : upper(region)])
  }}

  gke {{
    cluster = "projects/example/locations/${{var.regions[0]}}/clusters/c{number}"
  }}

  execution_configs {{
    usages            = ["RENDER", "DEPLOY"]
    execution_timeout = "3600s" # An hour.
  }}

  dynamic "associated_entities" {{
    for_each = var.entities
    content {{
      entity_id = associated_entities.key

      gke_clusters {{
        cluster = associated_entities.value.cluster
      }}
    }}
  }}

  lifecycle {{
    ignore_changes = [annotations]
  }}
}}
"""

LAST = f"""
resource "google_clouddeploy_target" "stage_{TARGETS}" {{
  name     = "last"
  location = var.regions[0]
}}
"""


def comparisons(scratch: Path) -> Iterator[Comparison]:
    text = HEAD + "".join(TARGET.format(number=n, following=n + 1) for n in range(TARGETS)) + LAST
    (scratch / "main.tf").write_text(text, encoding="utf-8")

    def wrote_every_resource() -> None:
        assert (scratch / "main.py").read_bytes().count(b"ClouddeployTarget(") == TARGETS + 1

    convert = [CLOUDRES, "convert", "main.tf", "--out", "main.py", "--force"]
    synthesize = [PYTHON, CHAIN, "cloudres_cdktf", "cloudres_cdktf.providers.google", "1"]
    yield Comparison(
        f"Convert {len(text.splitlines()):,} lines of HCL",
        [
            Contender("cloudres convert", convert, scratch, check=wrote_every_resource),
            Contender("synthesis of one resource", synthesize, scratch),
        ],
        time_target=3,
    )
