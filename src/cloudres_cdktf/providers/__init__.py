"""Bindings that ship with the package. `make bindings` generates each from its facts in providers/."""
