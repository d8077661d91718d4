/*
 * A service's certificates, configuration files and bundle.
 */

locals {
  # Refers forward to a module and to another local.
  name   = "${module.naming.prefix}-${local.tier}"
  tier   = var.public ? "edge" : var.replicas > 1 ? "cluster" : "single"
  ports  = { for name, service in var.services : name => service.port if service.port > 1024 }
  labels = merge({ environment = var.environment }, { "managed-by" = "terraform" })
  spare  = var.replicas * 2 - (var.replicas + 1) % 2
}

resource "tls_self_signed_cert" "this" {
  provider        = tls.proxied
  private_key_pem = tls_private_key.this.private_key_pem // declared below

  subject {
    common_name  = "${local.name}.example.com"
    organization = upper(var.environment)
  }

  dns_names             = concat([for name in keys(var.services) : "${name}.example.com"], ["localhost"])
  validity_period_hours = var.ttl
  is_ca_certificate     = "true"
  allowed_uses          = ["cert_signing", "server_auth"]

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [dns_names, subject[0].organization]
    replace_triggered_by  = [random_id.generation]

    precondition {
      condition     = var.ttl >= 24 && !var.public
      error_message = "A private certificate lasts a day or more."
    }

    postcondition {
      condition     = self.validity_period_hours > 0
      error_message = "It lasts ${self.validity_period_hours} hours."
    }
  }
}

resource "tls_private_key" "this" {
  algorithm   = "ECDSA"
  ecdsa_curve = "P256"
}

resource "random_id" "generation" {
  byte_length = "4"
  keepers = {
    replicas = var.replicas
    public   = var.public
    revision = 3
    suffix   = var.suffix
  }
}

resource "random_integer" "port" {
  count = var.replicas

  min  = 30000 + count.index * 100
  max  = 30099 + count.index * 100
  seed = var.zones[count.index]
}

resource "random_pet" "team" {
  for_each = var.teams
  prefix   = each.key
}

resource "local_file" "service" {
  for_each = var.services

  filename = "${path.module}/rendered/${each.key}.conf"
  content = templatefile("${path.module}/templates/service.tftpl", {
    name    = each.key
    port    = each.value.port # from the map
    aliases = each.value.aliases
  })
  file_permission = "0600"
}

resource "local_file" "script" {
  filename = "start.sh"
  content  = <<-EOT
    #!/bin/sh
    echo "starting ${local.name} in $${HOME} on \n${var.zones[0]}"
    %{for name, port in local.ports~}
    listen ${name} ${port}
    %{endfor~}
      exit 0
  EOT

  depends_on = [random_pet.team, random_integer.port[0], module.naming]
}

data "archive_file" "bundle" {
  type        = "zip"
  output_path = "${path.module}/bundle.zip"

  source {
    filename = "VERSION"
    content  = trimspace(file("VERSION"))
  }

  # One entry for each page of the site.
  dynamic "source" {
    for_each = fileset(path.module, "site/*.html")
    iterator = page
    content {
      filename = page.value
      content  = file("${path.module}/${page.key}")
    }
  }

  dynamic "source" {
    for_each = var.services
    content {
      filename = "${source.key}.json"
      content  = jsonencode({ port = source.value.port, hosts = [for a in source.value.aliases : "${a}.${source.key}"] })
    }
  }
}

resource "null_resource" "announce" {
  triggers = {
    bundle = data.archive_file.bundle.output_sha
    first  = random_integer.port[0].result
  }

  provisioner "local-exec" {
    command     = "echo \"$GREETING ${self.triggers.first}\" > announced.txt"
    environment = { GREETING = "hello ${random_pet.team["web"].prefix}" }
  }

  provisioner "local-exec" {
    when       = destroy
    on_failure = continue
    command    = "rm announced.txt"
  }
}

module "naming" {
  source      = "./modules/naming"
  environment = var.environment
  separator   = null

  providers = { tls = tls.proxied }
}

module "zone" {
  source = "./modules/label"
  count  = length(var.zones)
  parts  = [var.environment, element(var.zones, count.index)]

  providers = { tls.signing = tls.proxied }
}
