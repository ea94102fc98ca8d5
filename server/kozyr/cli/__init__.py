"""The `kozyr` command. Each subcommand is a module with a Typer `app`."""
