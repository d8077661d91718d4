"""`compute`: a Python function that Terraform runs, on values that only it knows."""
