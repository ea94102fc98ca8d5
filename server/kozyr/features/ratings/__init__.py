"""Applications' ratings of their users."""
