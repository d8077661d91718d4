variable "create" {
  type    = bool
  default = true
}

variable "create_authority" {
  type    = bool
  default = false
}

variable "name" {
  type    = string
  default = "shop"

  validation {
    condition     = length(var.name) > 0 && can(regex("^[a-z-]+$", var.name))
    error_message = "Use lower-case letters."
  }
}

variable "zones" {
  type    = list(string)
  default = ["a", "b", "c"]
}

variable "tags" {
  type    = map(string)
  default = { team = "web" }
}

variable "subnets" {
  type    = list(object({ cidr = string, public = optional(bool, false), ports = optional(list(number), []) }))
  default = [{ cidr = "10.0.0.0/24", public = true, ports = [80, 443] }, { cidr = "10.0.1.0/24" }]

  validation {
    condition     = alltrue([for subnet in var.subnets : can(cidrhost(subnet.cidr, 0))])
    error_message = "Each needs a range."
  }
}

variable "groups" {
  type = any
  default = {
    web   = { size = 2, hosts = ["w1", "w2"], rules = [{ port = 80, from = ["all"] }], labels = { tier = "edge" } }
    batch = { create = false }
    db    = { separator = "_", rules = [{ port = 5432 }, { port = 5433, from = ["web", "batch"] }] }
  }
}

variable "defaults" {
  type    = any
  default = { size = 1 }
}

variable "subject" {
  type    = any
  default = { common_name = "shop.example.com", street = ["1 Main St"] }
}

variable "owners" {
  type    = set(string)
  default = ["ada", "bob"]
}
