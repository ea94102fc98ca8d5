"""FindTable: seating strangers together."""
