"""What can be told of the values and expressions in Terraform JSON, without Terraform."""
