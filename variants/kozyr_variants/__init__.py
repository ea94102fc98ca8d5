"""The games that come with Kozyr. Each loads by entry point, like any plugin."""
