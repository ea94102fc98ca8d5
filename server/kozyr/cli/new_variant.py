"""`kozyr new-variant`."""

from typing import Annotated

import typer

from kozyr.cli.common import fail, new_command
from kozyr.cli.variants import warn_of_failures
from kozyr.plugins import load_catalogue
from kozyr.testing import CheckError
from kozyr.testing.scaffold import ScaffoldError, write_package

app = new_command()


@app.command()
def new_variant(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The new variant's id, such as my-durak.")
    ],
    base: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="VARIANT",
            help="Write a house rule on this installed variant, in place of a small new game.",
        ),
    ] = None,
) -> None:
    """Write a plugin package, with its tests, in a new folder."""
    catalogue = load_catalogue()
    warn_of_failures(catalogue)
    try:
        folder = write_package(name, base, catalogue)
    except (ScaffoldError, CheckError, OSError) as error:
        fail(str(error))
    print(f"Wrote {folder}/. The rules are in {next(folder.glob('*.py'))}. Next:")
    print(f"  cd {folder}\n  pip install -e '.[test]'\n  pytest\n  kozyr demo {folder}")
