"""What visits a whole tree: aspects, policies and tags."""
