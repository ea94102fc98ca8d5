"""Applications' change feeds, and the webhooks that deliver them."""
