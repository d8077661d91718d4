"""Write Terraform in Python."""
