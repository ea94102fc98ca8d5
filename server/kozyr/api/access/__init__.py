"""Who is calling, from where, and how often."""
