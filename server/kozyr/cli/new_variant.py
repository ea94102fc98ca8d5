"""`kozyr new-variant`."""

from collections.abc import Callable
from typing import Annotated

import typer

from kozyr.cli.common import fail, new_command
from kozyr.cli.variants import warn_of_failures
from kozyr.plugins import Catalogue, load_catalogue
from kozyr.testing import CheckError
from kozyr.testing.scaffold import Package, ScaffoldError, write_variant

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
            help="Derive it from this installed variant, in place of a small new game.",
        ),
    ] = None,
) -> None:
    """Write a plugin package, with its tests, in a new folder."""
    scaffold(lambda catalogue: write_variant(name, base, catalogue))


def scaffold(write: Callable[[Catalogue], Package]) -> None:
    """Writes a package, and says what to do with it."""
    catalogue = load_catalogue()
    warn_of_failures(catalogue)
    try:
        package = write(catalogue)
    except (ScaffoldError, CheckError, OSError) as error:
        fail(str(error))
    folder = package.folder
    print(f"Wrote {folder}/. The rules are in {next(folder.glob('*.py'))}. Next:")
    print(f"  cd {folder}\n  pip install -e '.[test]'\n  pytest\n  {package.demo}")
