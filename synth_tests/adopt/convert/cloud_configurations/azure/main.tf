terraform {
  required_providers {
    azapi = { source = "Azure/azapi" }
  }
}

variable "zones" {
  default = ["1"]
}

variable "password" {
  default   = "hunter2hunter2"
  sensitive = true
}

locals {
  rules = { defaultAction = "Deny" }
}

resource "azapi_resource" "group" {
  type      = "Microsoft.Resources/resourceGroups@2025-04-01"
  name      = "shop"
  parent_id = "/subscriptions/0000"
  location  = "westeurope"
  tags      = { team = "web" }
}

resource "azapi_resource" "files" {
  count     = 2
  type      = "Microsoft.Storage/storageAccounts@2025-06-01"
  name      = "shop${count.index}"
  parent_id = azapi_resource.group.id
  location  = azapi_resource.group.location
  identity {
    type         = "SystemAssigned, UserAssigned"
    identity_ids = ["/one"]
  }
  body = {
    kind = "StorageV2"
    sku  = { name = "Standard_LRS" }
    properties = {
      allowBlobPublicAccess = count.index == 0 # Only the first.
      networkAcls           = local.rules
    }
  }
  response_export_values    = ["properties.primaryEndpoints"]
  schema_validation_enabled = false
  timeouts {
    create = "5m"
  }
  lifecycle {
    ignore_changes = [tags]
  }
}

resource "azapi_resource" "network" {
  type      = "microsoft.network/virtualnetworks@2025-05-01"
  name      = "net"
  parent_id = "/subscriptions/0000/resourceGroups/shop"
  location  = "westeurope"
  body = {
    properties = {
      addressSpace = { addressPrefixes = ["10.0.0.0/16"] }
      subnets      = [for zone in var.zones : { name = zone, properties = { addressPrefix = "10.0.${zone}.0/24" } }]
    }
  }
}

resource "azapi_resource" "subnet" {
  type      = "Microsoft.Network/virtualNetworks/subnets@2025-05-01"
  name      = "apps"
  parent_id = azapi_resource.network.id
  body      = { properties = { addressPrefix = "10.0.9.0/24" } }
}

resource "azapi_resource" "bare" {
  type      = "Microsoft.Network/virtualNetworks/subnets@2025-05-01"
  name      = "bare"
  parent_id = azapi_resource.network.id
  body      = { properties = {} }
  locks     = ["/one"]
}

resource "azapi_resource" "widget" {
  type      = "Acme.Shapes/widgets@2025-01-01"
  name      = "one"
  parent_id = azapi_resource.group.id
  location  = "westeurope"
  body = {
    properties = {
      name     = "$${inner}"
      size     = 3
      zones    = var.zones
      sources  = { Main_Repo = { kind = "git", repoUrl = azapi_resource.files[0].type } }
      settings = { "max-clients" = "5", "Other.Key" = [1] }
    }
  }
}

resource "azapi_resource" "with_secret" {
  type      = "Acme.Shapes/widgets@2025-01-01"
  name      = "two"
  parent_id = azapi_resource.group.id
  location  = "westeurope"
  body      = { properties = { adminPassword = var.password } }
}

resource "azapi_resource" "with_marked_value" {
  type      = "Acme.Shapes/widgets@2025-01-01"
  name      = "three"
  parent_id = azapi_resource.group.id
  location  = "westeurope"
  body      = { properties = { bootstrap = var.password } }
}

module "vault" {
  source = "./vault"
}

resource "terraform_data" "copy" {
  input = var.password
}

data "terraform_remote_state" "other" {
  count   = 0
  backend = "http"
}

resource "azapi_resource" "from_module" {
  type      = "Acme.Shapes/widgets@2025-01-01"
  name      = "five"
  parent_id = azapi_resource.group.id
  location  = "westeurope"
  body      = { properties = { bootstrap = module.vault.key } }
}

resource "azapi_resource" "from_argument" {
  type      = "Acme.Shapes/widgets@2025-01-01"
  name      = "six"
  parent_id = azapi_resource.group.id
  location  = "westeurope"
  body      = { properties = { bootstrap = terraform_data.copy.input } }
}

resource "azapi_resource" "from_state" {
  type      = "Acme.Shapes/widgets@2025-01-01"
  name      = "seven"
  parent_id = azapi_resource.group.id
  location  = "westeurope"
  body      = { properties = { bootstrap = try(data.terraform_remote_state.other[0].outputs.key, "") } }
}

resource "azapi_resource" "newer" {
  type      = "Acme.Shapes/widgets@2025-01-01"
  name      = "four"
  parent_id = azapi_resource.group.id
  location  = "westeurope"
  body      = { properties = { newer = 1 } }
}

output "read" {
  value = [
    azapi_resource.files[1].identity[0].type,
    azapi_resource.files[*].name,
    azapi_resource.widget.body.properties.size,
    azapi_resource.group.tags,
  ]
}
