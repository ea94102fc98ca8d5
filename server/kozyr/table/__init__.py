"""One table as a pure function. Start at `step`: nothing here awaits, stores or reads a clock."""
