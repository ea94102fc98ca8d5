"""Writes a new plugin package: a small game, a derived variant or a house rule."""

from kozyr.testing.scaffold.package import Package, ScaffoldError, write_rule, write_variant

__all__ = ["Package", "ScaffoldError", "write_rule", "write_variant"]
