"""The files that a configuration reaches by relative paths."""
