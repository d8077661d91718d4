"""What every element is built on: its place in the tree, its overrides and its dependencies."""
