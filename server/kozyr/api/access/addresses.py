"""Where a caller is: for rate limits, and to tell this machine's own callers from others."""

import re
from collections.abc import Callable, Collection, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Any

Networks = Sequence[IPv4Network | IPv6Network]

_PROXY_HEADER = re.compile(r"via|(x-)?forwarded(-.*)?|.*-(real|client|connecting)-ip")
_PORT = re.compile(r":[0-9]*\Z")
_MOST_HOPS = 16


class Origin:
    """Most calls need none of this, so it is worked out only when asked for."""

    __slots__ = ("_address", "_headers", "_peer", "_proxies")

    def __init__(
        self, peer: Callable[[], str], headers: Collection[tuple[str, Any]], proxies: Networks
    ) -> None:
        self._peer = peer
        self._headers = headers
        self._proxies = proxies
        self._address = ""

    @property
    def address(self) -> str:
        if not self._address:
            hops = ",".join(value for name, value in self._headers if name == "x-forwarded-for")
            self._address = origin_of(self._peer(), hops, self._proxies)
        return self._address

    @property
    def was_forwarded(self) -> bool:
        return any(_PROXY_HEADER.fullmatch(name) for name, _ in self._headers)

    @property
    def names_loopback(self) -> bool:
        """A stranger's page can point its own name at 127.0.0.1, but cannot change its `Host`."""
        hosts = (value for name, value in self._headers if name == "host")
        return all(is_loopback(_PORT.sub("", host)) for host in hosts)


def is_loopback(host: str) -> bool:
    if address := _read(host):
        return address.is_loopback
    return host.lower().removesuffix(".").rpartition(".")[2] == "localhost"


def is_trusted(peer: str, proxies: Networks) -> bool:
    address = _read(peer.rpartition(":")[0]) if proxies else None
    return address is not None and any(address in proxy for proxy in proxies)


def origin_of(peer: str, forwarded_for: str, proxies: Networks) -> str:
    """The nearest hop that is not a trusted proxy. One IPv6 subscriber has a whole /64."""
    address = _read(peer.rpartition(":")[0])
    hops = [hop.strip() for hop in forwarded_for.split(",")[-_MOST_HOPS:] if hop.strip()]
    while address and hops and any(address in proxy for proxy in proxies):
        hop = hops.pop()
        address = _read(hop) or _read(hop.rpartition(":")[0])  # some proxies add the port
    if isinstance(address, IPv6Address):
        return str(IPv6Network((address, 64), strict=False))
    return str(address)


def host_and_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _read(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip("[]"))
    except ValueError:
        return None
    return (address.ipv4_mapped if isinstance(address, IPv6Address) else None) or address
