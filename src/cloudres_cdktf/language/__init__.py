"""The constructs of Terraform's own language, which belong to no provider."""
