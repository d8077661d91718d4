variable "environment" {}

variable "separator" {
  default = "_"
}

module "label" {
  source    = "../label"
  parts     = [trimspace(file("${path.module}/product.txt")), var.environment, coalesce(var.separator, "none")]
  providers = { tls.signing = tls }
}

output "prefix" {
  value = module.label.text
}

terraform {
  required_providers {
    tls = { source = "hashicorp/tls" }
  }
}
