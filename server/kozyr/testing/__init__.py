"""For plugin authors: one call that checks a variant, and scripted games."""

from kozyr.testing.conformance import CheckError, Report, check_variant

__all__ = ["CheckError", "Report", "check_variant"]
