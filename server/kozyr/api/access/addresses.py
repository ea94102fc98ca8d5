"""Where an anonymous caller is, for rate limits."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address


def origin_of(peer: str, forwarded_for: str, proxies: Sequence[IPv4Network | IPv6Network]) -> str:
    """The nearest hop that is not a trusted proxy. One IPv6 subscriber has a whole /64."""
    address = _read(peer.rpartition(":")[0])
    hops = [hop.strip() for hop in forwarded_for.split(",") if hop.strip()]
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
