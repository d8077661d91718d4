"""Turns existing HCL and existing objects into Python source. Nothing here starts Node."""
