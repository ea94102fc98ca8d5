"""What spans tables. Each folder has its own SQL."""
