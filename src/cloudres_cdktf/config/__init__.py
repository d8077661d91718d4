"""Terraform JSON and the output folder, as synthesis writes them and the tools read them."""
