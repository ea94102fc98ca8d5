"""What each call does. `routes` says who may make it."""
