"""The two modules that generated bindings import. Their paths are part of the stored format."""
