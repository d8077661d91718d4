variable "name" {}

resource "random_pet" "a" {
  prefix = var.name
}

output "name" {
  value = random_pet.a.prefix
}
