"""`terraform_data`, the resource that is built into Terraform."""

from cloudres_cdktf.runtime.bindings import bind

bind(
    globals(),
    {
        "format": 1,
        "kind": "resource",
        "type": "terraform_data",
        "class": "DataResource",
        "config": "DataConfig",
        "provider": {"name": "terraform", "source": "terraform.io/builtin/terraform"},
        "fields": [
            ("id", "string", "computed"),
            ("input", "dynamic", "optional"),
            ("output", "dynamic", "computed"),
            ("triggers_replace", "dynamic", "optional"),
        ],
    },
)
