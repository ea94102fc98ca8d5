"""The web table: static files that the server serves at `/`."""
