variable "create" {
  type    = bool
  default = true
}

variable "name" { type = string }
variable "port" { type = number }
variable "peers" { type = list(object({ name = string, weight = optional(number, 1) })) }
variable "note" { default = "unset" }

output "summary" { value = [var.create, var.name, var.port, var.peers, var.note, path.module] }
