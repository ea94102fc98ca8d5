"""Kozyr, a referee for card games. The client imports through this package, so it stays empty."""
