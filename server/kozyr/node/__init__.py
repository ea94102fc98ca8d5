"""What one process does with its tables: rounds, loading, timers and streams."""
