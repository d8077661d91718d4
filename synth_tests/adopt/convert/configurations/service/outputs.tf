output "environment" {
  description = "Where this runs."
  value       = var.environment
}

output "summary" {
  value = {
    name   = local.name
    labels = local.labels
    spare  = local.spare
    zones  = module.zone[*].text
    seeds  = random_integer.port.*.seed
    none   = null
    subject = tls_self_signed_cert.this.subject[0].common_name
  }
  depends_on = [local_file.service]

  precondition {
    condition     = length(var.zones) > 0
    error_message = "Give a zone."
  }
}

output "key" {
  value     = tls_private_key.this.private_key_pem
  sensitive = true
}
