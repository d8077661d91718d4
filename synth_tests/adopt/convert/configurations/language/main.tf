terraform {
  required_providers {
    local  = { source = "hashicorp/local" }
    random = { source = "hashicorp/random" }
    time   = { source = "hashicorp/time" }

    terraform = { source = "terraform.io/builtin/terraform" }
  }
}

variable "pepper" {
  type      = string
  default   = "black"
  ephemeral = true
}

ephemeral "tls_private_key" "signing" {
  algorithm = "ED25519"
}

ephemeral "random_password" "admin" {
  length = 16 + length(var.pepper)
}

resource "terraform_data" "uses_secret" {
  input = provider::time::rfc3339_parse("2024-02-29T12:00:00Z").year_day

  provisioner "local-exec" {
    command     = "test -n \"$SECRET\""
    environment = { SECRET = ephemeral.random_password.admin.result }
  }
}

resource "random_integer" "adopted" {
  for_each = { low = 1, high = 5 }
  min      = each.value
  max      = 10
}

import {
  for_each = { low = "3,1,10", high = "7,5,10" }
  to       = random_integer.adopted[each.key]
  id       = each.value
}

resource "time_static" "epoch" {}

import {
  to = time_static.epoch
  id = "2020-02-12T06:36:13Z"
}

resource "random_pet" "renamed" {}

moved {
  from = random_pet.old
  to   = random_pet.renamed
}

removed {
  from = random_pet.forgotten

  lifecycle {
    destroy = false
  }
}

# Without a lifecycle block, Terraform destroys the object.
removed {
  from = random_pet.dropped
}

check "key_is_modern" {
  data "tls_public_key" "pair" {
    private_key_pem = tls_private_key.pair.private_key_pem
  }

  assert {
    condition     = data.tls_public_key.pair.algorithm == "ED25519"
    error_message = "The key is ${data.tls_public_key.pair.algorithm}."
  }

  assert {
    condition     = provider::local::direxists(path.module)
    error_message = "There is no root."
  }
}

resource "tls_private_key" "pair" {
  algorithm = "ED25519"
}

output "has_root" {
  value = provider::local::direxists("/")
}

output "variables" {
  value = provider::terraform::encode_tfvars({ a = 1 })
}
