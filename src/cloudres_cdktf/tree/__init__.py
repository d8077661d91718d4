"""Constructs, stacks and elements, and their synthesis."""
