"""Finds and explains the types that a project has bindings for. It runs nothing and needs no network."""

from cloudres_cdktf.catalog.explaining import ExplainedField, Explanation, explain_type
from cloudres_cdktf.catalog.listing import CatalogEntry
from cloudres_cdktf.catalog.searching import search_types

__all__ = ["CatalogEntry", "ExplainedField", "Explanation", "explain_type", "search_types"]
