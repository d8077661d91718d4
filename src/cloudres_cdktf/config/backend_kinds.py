"""The kinds of backend that have a class, and the classes that read their states."""

_READ_AS_THEMSELVES = ("Azurerm", "Consul", "Cos", "Gcs", "Http", "Local", "Oss", "Pg", "S3")

BACKEND_CLASSES = {kind: f"{kind}Backend" for kind in (*_READ_AS_THEMSELVES, "Remote", "Cloud")}
READER_CLASSES = {
    **{kind: f"DataTerraformRemoteState{kind}" for kind in _READ_AS_THEMSELVES},
    "Remote": "DataTerraformRemoteState",
}
