"""What a call takes from its headers, on every transport."""

from collections.abc import Callable, Collection
from typing import Any

from kozyr.api.access.addresses import Origin
from kozyr.api.calls.call import Call, bearer_token
from kozyr.api.service import Service


def new_call(
    service: Service, method: str, headers: Collection[tuple[str, Any]], peer: Callable[[], str]
) -> Call:
    """Header names are in lower case. `peer` gives the socket's other end, as HOST:PORT."""
    named = dict(headers)
    token = bearer_token(named.get("authorization", ""))
    origin = Origin(peer, headers, service.config.trusted_proxies)
    return Call(service, method, token, origin, named.get("accept-language", ""))
