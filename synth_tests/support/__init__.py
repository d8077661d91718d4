"""What tests share: the installed tools, real Terraform, apps in their own process, generated bindings."""
