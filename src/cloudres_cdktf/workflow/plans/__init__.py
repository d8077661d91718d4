"""What a plan means: its changes, renames and previews."""
