terraform {
  required_providers {
    tls = {
      source                = "hashicorp/tls"
      configuration_aliases = [tls.signing]
    }
  }
}

variable "parts" {
  type = list(string)
}

resource "tls_private_key" "signing" {
  provider  = tls.signing
  algorithm = "ED25519"
}

resource "terraform_data" "home" {
  input = path.module
}

output "text" {
  value = join("-", var.parts)
}
