# Valid forms that few configurations use.
variable "on" {
  type     = bool
  default  = true
  nullable = "false"
}

variable "low" {
  default = 1
  validation {
    condition     = var.low < var.high
    error_message = <<-EOT
      Keep it below ${var.high}.
    EOT
  }
}

variable "high" {
  type    = any
  default = 2
}

variable "bare" {
  type    = list
  default = []
}

provider "random" {}

provider "tls" {
  dynamic "proxy" {
    for_each = var.on ? [true] : []
    content { from_env = proxy.value }
  }
}

resource "random_pet" "maybe" {
  count  = var.on ? 1 : 0
  prefix = "n${count.index}"
  length = "${var.low}0"

  lifecycle {
    ignore_changes = all
  }
}

resource "random_pet" "quoted" {
  count      = "2"
  provider   = "random"
  depends_on = ["random_pet.maybe"]
  keepers    = {}

  lifecycle {
    ignore_changes       = ["keepers"]
    replace_triggered_by = [random_pet.maybe[0].id, terraform_data.each["a"]]
  }
}

resource "terraform_data" "each" {
  for_each         = { a = "x", b = "y" }
  input            = try(each.value.name, each.value)
  triggers_replace = [each.key]
}

resource "terraform_data" "chained" {
  for_each = terraform_data.each
  input    = { key = each.key, was = each.value.input, id = terraform_data.each[each.key].id }

  lifecycle {
    replace_triggered_by = [terraform_data.each[each.key].id]
  }

  connection {
    host        = "localhost"
    port        = 2222
    timeout     = "1s"
    agent       = false
    script_path = "/tmp/x.sh"
  }

  provisioner "file" {
    content     = each.key
    destination = "/tmp/${terraform_data.chained["a"].id}"
    connection { host = "elsewhere" }
  }
}

resource "terraform_data" "empty" {
  for_each = toset([])
}

resource "random_shuffle" "mixed" {
  input        = [1, true, "a", var.low, var.on, -var.low]
  result_count = var.on ? "1" : "2"
  seed         = var.low == 1
}

resource "random_string" "converted" {
  length  = 8
  special = var.on ? "true" : "false"
  upper   = format("%t", var.on)
  lower   = "${var.on}"
}

resource "time_sleep" "unset" {
  create_duration = "1s"
  triggers        = null
}

data "archive_file" "literal" {
  type        = "zip"
  output_path = "literal.zip"

  dynamic "source" {
    for_each = [{ name = "a", size = 1 }, { name = "b", size = 2 }]
    iterator = each
    content {
      filename = each.value.name
      content  = "${each.value.size + each.key}${jsonencode(each)}"
    }
  }

  lifecycle {
    postcondition {
      condition     = self.output_size > 0
      error_message = "Empty."
    }
  }
}

module "named" {
  source    = "./child"
  for_each  = toset(["x", "y"])
  name      = each.value
  providers = { random = random }
}

moved {
  from = module.old["x"]
  to   = module.named["x"]
}

removed {
  from = terraform_data.gone

  provisioner "local-exec" {
    when    = destroy
    command = "echo ${self.id}"
  }
}

output "nothing" {
  value = null
}

output "instances" {
  value = [module.named["x"].name, module.named, one(random_pet.maybe[*].prefix), var.bare, var.high]
}
