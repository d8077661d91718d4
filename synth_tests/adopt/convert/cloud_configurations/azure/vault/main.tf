output "key" {
  value     = "made-up"
  sensitive = true
}
