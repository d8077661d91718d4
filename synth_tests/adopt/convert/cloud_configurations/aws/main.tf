terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

provider "aws" {
  region = var.region

  default_tags {
    tags = { Project = var.name, "cost-center" = 4711 }
  }

  dynamic "assume_role" {
    for_each = var.role_arn == null ? [] : [var.role_arn]
    content {
      role_arn = assume_role.value
    }
  }
}

provider "aws" {
  alias  = "replica"
  region = "us-east-1"
}

variable "name" { default = "shop" }
variable "region" { default = "eu-west-1" }
variable "role_arn" {
  type    = string
  default = null
}
variable "zones" {
  type    = list(string)
  default = ["eu-west-1a", "eu-west-1b"]
}
variable "ingress" {
  type = list(object({ port = number, cidrs = optional(list(string), ["0.0.0.0/0"]) }))
  default = [
    { port = 443 },
    { port = 22, cidrs = ["10.0.0.0/8"] }, # the office
  ]
}
variable "expirations" {
  type    = map(list(object({ days = number, class = string })))
  default = { logs = [{ days = 30, class = "STANDARD_IA" }, { days = 90, class = "GLACIER" }], tmp = [] }
}
variable "password" {
  type      = string
  default   = "not-a-real-password"
  sensitive = true
  ephemeral = true
}

resource "aws_vpc" "this" {
  cidr_block           = "10.0.0.0/16"
  enable_dns_hostnames = true
  tags                 = { Name = "${var.name}-vpc" }
}

resource "aws_subnet" "private" {
  count             = length(var.zones)
  vpc_id            = aws_vpc.this.id
  availability_zone = var.zones[count.index]
  cidr_block        = cidrsubnet(aws_vpc.this.cidr_block, 8, count.index + 10)
  tags              = merge(aws_vpc.this.tags, { Name = format("%s-%02d", var.name, count.index + 1) })
}

resource "aws_security_group" "web" {
  name   = "${var.name}-web"
  vpc_id = aws_vpc.this.id

  dynamic "ingress" {
    for_each = var.ingress
    content {
      from_port   = ingress.value.port
      to_port     = ingress.value["port"]
      protocol    = "tcp"
      cidr_blocks = ingress.value.cidrs
    }
  }

  egress {
    from_port = 0
    to_port   = 0
    protocol  = -1
    self      = true
  }
}

resource "aws_security_group" "managed_elsewhere" {
  egress = []

  dynamic "ingress" {
    for_each = [for rule in var.ingress : rule if rule.port > 1024]
    content {
      from_port = ingress.value.port
      to_port   = ingress.value.port
      protocol  = "tcp"
    }
  }
}

data "aws_iam_policy_document" "assume" {
  statement {
    actions = ["sts:AssumeRole"]
    principals {
      type        = "Service"
      identifiers = ["ec2.amazonaws.com"]
    }
  }
}

resource "aws_iam_role" "this" {
  name = var.name
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = data.aws_iam_policy_document.assume.statement[0].actions
      Condition = { StringLike = { "s3:prefix" = ["home/$${aws:username}/*"] } }
    }]
  })
}

resource "aws_instance" "web" {
  count                  = 2
  ami                    = "ami-0123456789abcdef0"
  instance_type          = "t3.micro" # type: burstable
  subnet_id              = aws_subnet.private[count.index % 2].id
  vpc_security_group_ids = [aws_security_group.web.id]

  user_data = <<-EOT
    #!/bin/bash
    echo "${var.name} number ${count.index}" > /etc/motd
  EOT

  root_block_device {
    volume_size = 20
  }

  connection {
    type = "ssh"
    host = self.public_ip
    user = "ubuntu"
  }

  provisioner "remote-exec" {
    inline = ["cloud-init status --wait"]
  }

  lifecycle {
    ignore_changes = [ami, tags["Deployed"]]
  }
}

resource "aws_s3_bucket" "this" {
  provider = aws.replica
  bucket   = "${var.name}-${terraform.workspace}"
}

import {
  provider = aws.replica
  to       = aws_s3_bucket.this
  id       = "shop-default"
}

resource "aws_s3_bucket_lifecycle_configuration" "this" {
  provider = aws.replica
  bucket   = aws_s3_bucket.this.id

  dynamic "rule" {
    for_each = var.expirations
    content {
      id     = rule.key
      status = length(rule.value) > 0 ? "Enabled" : "Disabled"

      filter {
        prefix = "${rule.key}/"
      }

      dynamic "transition" {
        for_each = rule.value
        content {
          days          = transition.value.days
          storage_class = transition.value.class
        }
      }
    }
  }
}

resource "aws_db_instance" "this" {
  instance_class         = "db.t4g.micro"
  engine                 = "postgres"
  username               = "shop"
  password_wo            = var.password
  password_wo_version    = 1
  vpc_security_group_ids = aws_instance.web[0].vpc_security_group_ids
}

output "subnets" {
  value = { for subnet in aws_subnet.private : subnet.availability_zone => subnet.cidr_block }
}

output "volume" {
  value = aws_instance.web[1].root_block_device[0].volume_size
}
