terraform {
  required_providers {
    acme = { source = "example/acme", version = "1.2.3" }
  }
}

variable "token" {
  default   = "hush"
  ephemeral = true
}

variable "pools" {
  default = { a = [80, 443], b = [] }
}

resource "acme_server" "a" {
  lambda    = { any = [1, "two", null] }
  ids       = ["y", "x"]
  ports     = ["80", 443]
  flags     = [true, "false"]
  tags      = { one = 1, yes = true }
  pair      = ["a", 1]
  secret_wo = var.token
  owner     = { name = "ops", ignored = true }
  members   = [{ name = "ann", level = "2" }]
  routes    = { east = [{ name = "r", level = null }] }

  disk { size = 1 }

  pool {
    name = "first"
  }
  dynamic "pool" {
    for_each = var.pools
    content {
      name = "%{if pool.key == "a"}A%{else}${pool["key"]}%{endif}"
      dynamic "listener" {
        for_each = pool.value
        iterator = var
        content {
          port = var.value + var.key
          name = join("-", [for pool in [pool.key] : pool])
        }
      }
    }
  }
  pool {
    name = "last"
  }

  zone "west" { size = 2 }
}

resource "acme_server" "b" {
  ids     = acme_server.a.ids
  lambda  = acme_server.a.ids
  ports   = acme_server.a.ports
  flags   = acme_server.a.flags
  tags    = acme_server.a.tags
  members = acme_server.a.members
  owner   = acme_server.a.owner

  dynamic "disk" {
    for_each = acme_server.a.disk
    content { size = disk.value.size * 2 }
  }
  dynamic "zone" {
    for_each = { north = [1], south = [] }
    labels   = [zone.key]
    content { size = length(zone.value) }
  }
}

resource "acme_server" "empty" {
  disk {}
  pool {}
}

resource "acme_server" "either" {
  dynamic "disk" {
    for_each = var.pools.b
    content { size = 1 }
  }
  dynamic "disk" {
    for_each = length(var.pools.b) == 0 ? [1] : []
    content { size = 2 }
  }
}

# Blocks that stand for a list argument.
resource "acme_firewall" "a" {
  rule {
    port = 22
  }
  dynamic "rule" {
    for_each = toset(["7", "8"])
    content { port = rule.key }
  }
  dynamic "spare_rule" {
    for_each = var.pools.b
    content { port = spare_rule.value }
  }
}

resource "acme_firewall" "b" {
  rule = []

  dynamic "spare_rule" {
    for_each = var.pools.a
    content { port = spare_rule.value }
  }
  dynamic "spare_rule" {
    for_each = var.pools
    content {
      note = spare_rule.key
      port = length(spare_rule.value)
    }
  }
}

output "whole" {
  value = [
    acme_server.a.ids, acme_server.a.ports, acme_server.a.tags, acme_server.a.lambda, acme_server.a.disk,
    acme_server.a.pool, acme_server.a.zone, acme_server.a.owner, acme_server.a.pair, acme_server.a.routes,
  ]
}

output "parts" {
  value = [
    acme_server.a.ports[1], acme_server.a.tags.one, acme_server.a.lambda.any[1], acme_server.a.disk[0].size,
    acme_server.a.pool[1].listener[1].port, acme_server.a.zone["west"].size, acme_server.a.owner.name,
    acme_server.a.members.0.level, acme_server.a.routes.east[0].name, acme_server.a.pair[1],
  ]
}
