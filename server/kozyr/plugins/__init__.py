"""The catalogue of variants and house rules, filled through pluggy."""

from kozyr.plugins.catalogue import Catalogue, Failure, Listing
from kozyr.plugins.loading import load_catalogue

__all__ = ["Catalogue", "Failure", "Listing", "load_catalogue"]
