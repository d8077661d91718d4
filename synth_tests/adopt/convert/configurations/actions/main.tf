variable "loud" {
  type    = bool
  default = true
}

resource "random_pet" "site" {
  count = 2

  lifecycle {
    create_before_destroy = true

    # Tell the others.
    action_trigger {
      events    = [after_create, after_update]
      actions   = [action.local_command.announce, action.local_command.each[count.index]]
      condition = var.loud && count.index < 5
    }

    action_trigger {
      events  = [before_create]
      actions = [action.local_command.named["a"]]
    }
  }
}

action "local_command" "announce" {
  config {
    command   = "echo"
    arguments = [random_pet.site[0].separator] # Of the resource that triggers it.
  }
}

action "local_command" "each" {
  count = 2

  config {
    command = "echo"
    stdin   = "site-${count.index}"
  }
}

provider "local" {
  alias = "other"
}

action "local_command" "named" {
  for_each = toset(["a"])
  provider = local.other

  config {
    command   = "echo"
    arguments = [each.key]
  }
}
