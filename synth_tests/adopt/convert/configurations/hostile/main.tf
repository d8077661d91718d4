# type: this is not a type comment
# fmt: off
# Names that mean something in Python or to the core, and text that looks like code.
variable "class" { default = "$${not_a_reference} %%{ if } \"\"\" \\ {braces} '" }
variable "self" { default = [1, null, 9007199254740993, 0.1, -2.5e3] }
variable "id" { default = { "$${key}" = true, "//" = "kept", camelCase = 1e3 } }
variable "Default" { default = 0 }
variable "café" { default = "é\u0301 \U0001F600 \u200b\t" }
variable "numbers" {
  type    = list(number)
  default = [1, 2, 3]
}
variable "n" {
  type    = number
  default = -7
}

locals {
  app        = var.class
  expression = "${var.class}!"
  Fn         = upper("a $${b} ${var.class} \"c\" \\d")
  a-b        = "$${${var.n}} $$${x} 100%${var.n} \u0024${var.n} {${var.n}}"
  a_b        = " ${~var.n~} "
  modulo     = var.n % 3
  wraps      = try(var.numbers[var.n + 6], "out of range")
  letter     = try(local.shouted[0], "a string has no positions")
  shouted    = format("%s!", var.n)
  third      = 1 / 3
  digits     = 0.12345678901234567890123
  minus      = -(var.n - (1 - var.n)) * -2
  defaulted  = lookup({ a = 1 }, "b", null)
  keyed = {
    for_key = local.app
    (var.n) = 1
  }
  twice    = { a = 1, a = 2 }
  shadowed = [for var in [{ n = 1 }] : var.n]
  nothing  = null
  spread   = max(var.numbers...)
  chained  = var.n < 0 ? "negative" : var.n == 0 ? "zero" : "positive"
  lines    = "a\r${var.n}\nb\n"
  blank    = <<EOT
EOT
  inner = [for n in var.numbers : <<-EOT
      ${n}: "quoted" \ $${x}

    end
    EOT
  ]
  commented = [
    for n in var.numbers : # each "number" }
    n * 2 /* doubled */
  ]
}

resource "terraform_data" "Resource" {
  input = [var.self, var.id, var.Default, var.café]
}

resource "random_pet" "none" {
  count = 0
}

resource "random_pet" "Resource" {
  length    = 2.0
  prefix    = 1.50
  separator = null
}

output "id" {
  value = {
    all = [
      local.app, local.expression, local.Fn, local.a-b, local.a_b, local.modulo, local.wraps, local.third,
      local.digits, local.minus, local.defaulted, local.keyed, local.twice, local.shadowed, local.nothing,
      local.spread, local.chained, local.lines, local.blank, local.inner, local.commented, local.letter,
    ]
    "$${key}" = try(random_pet.none[0].id, "none")
    input     = terraform_data.Resource.input
  }
}
