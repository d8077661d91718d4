"""The statements of the written app."""
