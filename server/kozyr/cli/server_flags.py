"""`--key`, `--tls` and `--tls-ca`, for the commands that call a server."""

from pathlib import Path
from typing import Annotated

import typer

Key = Annotated[str, typer.Option(envvar="KOZYR_KEY", help="An application's key.")]
Tls = Annotated[bool, typer.Option("--tls", help="Connect over TLS.")]
TlsAuthority = Annotated[
    Path | None,
    typer.Option(
        "--tls-ca", metavar="FILE", exists=True, dir_okay=False, help="Trust this authority's PEM."
    ),
]
