"""Tables in a terminal, drawn from what any client is sent and knowing no rules."""
