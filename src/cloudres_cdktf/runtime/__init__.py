"""What generated bindings are made of. Bindings declare; these classes act."""
