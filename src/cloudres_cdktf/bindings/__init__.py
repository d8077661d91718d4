"""What generated modules are made of: structs, helpers and checks."""
