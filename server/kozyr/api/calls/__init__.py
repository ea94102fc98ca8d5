"""What each call does. `kozyr.api.routes` says who may make it."""
