"""Where tables are kept. `interface` says what a store does."""
