"""Writes a new plugin package: a small game, or a house rule on any installed variant."""

from kozyr.testing.scaffold.package import ScaffoldError, write_package

__all__ = ["ScaffoldError", "write_package"]
