"""What a call takes from its headers, on every transport."""

from collections.abc import Callable, Collection
from typing import Any

from kozyr.api.access.addresses import origin_of
from kozyr.api.calls.call import Call, bearer_token
from kozyr.api.service import Service


def new_call(
    service: Service, method: str, headers: Collection[tuple[str, Any]], peer: Callable[[], str]
) -> Call:
    """Header names are in lower case. `peer` gives the socket's other end, as HOST:PORT."""

    def origin() -> str:
        forwarded_for = ",".join(value for name, value in headers if name == "x-forwarded-for")
        return origin_of(peer(), forwarded_for, service.config.trusted_proxies)

    named = dict(headers)
    token = bearer_token(named.get("authorization", ""))
    return Call(service, method, token, origin, named.get("accept-language", ""))
