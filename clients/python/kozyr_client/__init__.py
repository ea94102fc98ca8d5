"""A typed Python client for Kozyr."""
