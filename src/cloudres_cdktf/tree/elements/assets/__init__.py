"""Files that a stack ships in its own folder: assets, and the local modules that the project lists."""
