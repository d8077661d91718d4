"""Small tools that know nothing of Terraform."""
