"""Keeping secrets out of what commands show."""
