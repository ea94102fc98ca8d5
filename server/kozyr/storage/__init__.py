"""Where tables are kept. `interface` is all that the layers above know of it."""
