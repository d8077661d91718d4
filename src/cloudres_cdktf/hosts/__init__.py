"""What must differ between the cores: base classes, the tree and tokens."""
