"""The service: transports, access, calls and rendering."""
