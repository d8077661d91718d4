# Written as reusable modules are: everything is optional, and inputs are loose maps.
locals {
  create           = var.create && length(var.zones) > 0
  create_authority = local.create && var.create_authority
  groups           = { for key, group in var.groups : key => group if local.create && try(group.create, true) }
  public           = [for subnet in var.subnets : subnet.cidr if subnet.public]
  tags             = merge(var.tags, { Name = var.name, "cluster/${var.name}" = "owned" })
  key_pem          = try(tls_private_key.authority[0].private_key_pem, tls_private_key.this[0].private_key_pem, "")

  rules = flatten([
    for key, group in local.groups : [
      for index, rule in try(group.rules, []) : {
        name = "${key}-${index}"
        port = rule.port
        from = lookup(rule, "from", [])
      }
    ]
  ])
}

resource "tls_private_key" "this" {
  count = local.create && !var.create_authority ? 1 : 0

  algorithm   = try(var.defaults.algorithm, "ECDSA")
  ecdsa_curve = try(var.defaults.curve, null)
}

resource "tls_private_key" "authority" {
  count = local.create_authority ? 1 : 0

  algorithm = "RSA"
  rsa_bits  = try(var.defaults.rsa.bits, 2048)
}

resource "tls_cert_request" "this" {
  count = local.create ? 1 : 0

  private_key_pem = local.key_pem
  dns_names       = distinct(concat([for zone in var.zones : "${zone}.${var.name}.example.com"], try(var.subject.names, [])))
  ip_addresses    = [for cidr in var.subnets[*].cidr : cidrhost(cidr, 1)]

  dynamic "subject" {
    for_each = length(keys(var.subject)) > 0 ? [var.subject] : []

    content {
      common_name    = try(subject.value.common_name, null)
      organization   = lookup(subject.value, "organization", upper(var.name))
      street_address = try(subject.value.street, null)
      locality       = try(subject.value.places[0].town, var.defaults.town, null)
    }
  }
}

resource "random_pet" "this" {
  for_each = local.groups

  prefix    = coalesce(try(each.value.prefix, null), "${var.name}-${each.key}")
  length    = try(each.value.size, var.defaults.size, 2)
  separator = try(each.value.separator, "-")
  keepers   = merge(local.tags, try(each.value.labels, {}), { first = try(each.value.hosts[0], "none") })
}

resource "random_integer" "this" {
  count = local.create ? length(var.subnets) : 0

  min     = 1000 * (count.index + 1)
  max     = try(max(var.subnets[count.index].ports...), 0) + 9000
  seed    = element(var.zones, count.index % length(var.zones))
  keepers = { (var.subnets[count.index].cidr) = var.subnets[count.index].public ? "public" : "private" }
}

resource "random_shuffle" "this" {
  for_each = { for owner in var.owners : upper(owner) => owner if local.create || var.create_authority }

  input        = compact(concat(local.public, values(random_pet.this)[*].prefix))
  result_count = min(length(local.public), 2)
  seed         = "${each.key}:${join(",", [for index in range(length(var.zones)) : "z${index}"])}"
}

data "archive_file" "this" {
  count = local.create ? 1 : 0

  type        = "zip"
  output_path = "${var.name}.zip"

  dynamic "source" {
    for_each = { for rule in local.rules : rule.name => rule }

    content {
      filename = "${source.key}.json"
      content  = jsonencode({ port = source.value.port, from = [for peer in source.value.from : title(peer)] })
    }
  }
}

resource "terraform_data" "this" {
  for_each = random_pet.this

  input = {
    prefix = each.value.prefix
    length = random_pet.this[each.key].length
    hosts  = <<-EOT
      %{for host in try(local.groups[each.key].hosts, [])~}
      server ${host}
      %{endfor~}
    EOT
  }
  triggers_replace = [for rule in local.rules : rule.port if startswith(rule.name, each.key)]
}

module "rule" {
  source   = "./modules/rule"
  for_each = { for rule in local.rules : rule.name => rule if rule.port != 5433 }

  create = local.create
  name   = each.key
  port   = each.value.port
  peers  = [for peer in each.value.from : { name = peer }]
}

module "this" {
  source = "./modules/rule"

  name  = true
  port  = "22"
  peers = [{ name = var.name, weight = 2 }, { name = "spare", ignored = 1 }]
  note  = null
}
