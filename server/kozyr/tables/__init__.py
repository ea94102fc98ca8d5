"""A table's life: seats, the log, clocks and streams. Knows no transport and no SQL."""
