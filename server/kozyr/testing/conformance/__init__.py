"""Plays seeded games of a variant, and checks its rules. See docs/rules/guide.md."""

from kozyr.testing.conformance.check import Report, check_variant
from kozyr.testing.conformance.failures import CheckError
from kozyr.testing.conformance.house_rules import check_house_rule

__all__ = ["CheckError", "Report", "check_house_rule", "check_variant"]
