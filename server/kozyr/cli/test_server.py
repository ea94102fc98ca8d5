"""`kozyr test-server`: a throwaway server for tests in any language."""

import sys

import typer

from kozyr.cli.common import fail, new_command
from kozyr_client import ServerStartError, private_server

app = new_command()


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def test_server(context: typer.Context) -> None:
    """Serve for tests, on free ports and a temporary database, until standard input closes.

    It prints its addresses and an application's key, and passes any flags on to `kozyr serve`.
    The server's log goes to standard error at the end.
    """
    try:
        with private_server(*context.args) as server:
            http = server.http_url.removeprefix("http://")
            print(f"kozyr listening grpc={server.address} http={http} key={server.key}", flush=True)
            sys.stdin.buffer.read()
            sys.stderr.write(server.log())
    except ServerStartError as error:
        fail(str(error))
