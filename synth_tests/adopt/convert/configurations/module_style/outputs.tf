output "name" { value = try(random_pet.this["web"].prefix, null) }
output "algorithm" { value = try(tls_private_key.authority[0].algorithm, tls_private_key.this[0].algorithm, null) }
output "common_name" { value = try(tls_cert_request.this[0].subject[0].common_name, "") }
output "subjects" { value = flatten(tls_cert_request.this[*].subject[*].street_address) }
output "minimums" { value = random_integer.this[*].min }
output "legacy" { value = element(concat(tls_private_key.authority.*.algorithm, [""]), 0) }
output "first" { value = random_integer.this.*.seed[0] }
output "archive" { value = one(data.archive_file.this[*].output_md5) }
output "entries" { value = [for entry in data.archive_file.this[0].source : entry.filename] }
output "prefixes" { value = { for key, pet in random_pet.this : key => pet.prefix } }
output "by_kind" { value = { for subnet in var.subnets : subnet.public ? "public" : "private" => subnet.cidr... } }
output "labels" { value = merge([for group in values(local.groups) : try(group.labels, {})]...) }
output "ports" { value = zipmap(local.rules[*].name, local.rules[*].port) }
output "rules" { value = { for key, rule in module.rule : key => rule.summary } }
output "web_rule" { value = try(module.rule["web-0"].summary, null) }
output "own_rule" { value = module.this.summary }
output "has_key" { value = length(tls_private_key.this) > 0 || can(var.defaults.key) }
output "domain" { value = split(".", var.subject.common_name)[1] }
output "size" { value = { small = 1, large = 4 }[try(var.defaults.class, "small")] }
