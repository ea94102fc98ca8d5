"""EraseUser: taking a user out of all that is stored."""
