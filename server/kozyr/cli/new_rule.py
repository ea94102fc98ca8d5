"""`kozyr new-rule`."""

from typing import Annotated

import typer

from kozyr.cli.common import new_command
from kozyr.cli.new_variant import scaffold
from kozyr.testing.scaffold import write_rule

app = new_command()


@app.command()
def new_rule(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The new rule's id, such as six-beats-ace.")
    ],
    family: Annotated[
        str,
        typer.Option(
            "--for",
            metavar="VARIANT",
            help="The installed variant that it changes, with those that build on it; or a family.",
        ),
    ],
) -> None:
    """Write a house rule as a plugin package, with its tests, in a new folder."""
    scaffold(lambda catalogue: write_rule(name, family, catalogue))
