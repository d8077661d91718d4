# Versions are pinned by the platform team.
terraform {
  required_version = ">= 1.7"

  required_providers {
    random = {
      source  = "hashicorp/random"
      version = "~> 3.0" # 4.x is untested
    }
    tls = { source = "hashicorp/tls" }
  }
}

provider "tls" {
  alias = "proxied"

  proxy {
    from_env = true
  }
}
