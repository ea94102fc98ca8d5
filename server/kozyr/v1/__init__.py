"""Code generated from proto/kozyr/v1 by `make generate`."""
