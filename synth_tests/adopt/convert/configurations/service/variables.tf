variable "environment" {
  description = "One of $${dev}, staging or prod."
  type        = string

  validation {
    condition     = contains(["dev", "staging", "prod"], var.environment)
    error_message = "Unknown environment ${var.environment}."
  }

  # Names are used in DNS.
  validation {
    condition     = can(regex("^[a-z]+$", var.environment))
    error_message = "Use lower-case letters."
  }
}

variable "replicas" {
  type    = number
  default = 2
}

variable "ttl" {
  type    = number
  default = 24 * 7 # a week, in hours
}

variable "public" {
  type    = bool
  default = false
}

variable "zones" {
  type    = list(string)
  default = ["a", "b", "c"]
}

variable "teams" {
  type    = set(string)
  default = ["web", "data"]
}

variable "suffix" {
  type    = string
  default = null
}

variable "services" {
  type = map(object({
    port    = number # what the container listens on
    aliases = optional(list(string), [])
  }))
  default = {
    api = { port = 8080, aliases = ["rest"] }
    # Only reachable from inside.
    "admin-ui" = { port = 9090 }
  }
}
