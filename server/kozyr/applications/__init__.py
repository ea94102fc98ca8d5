"""What spans tables: the change feed's readers, finding a game, erasure and upkeep."""
