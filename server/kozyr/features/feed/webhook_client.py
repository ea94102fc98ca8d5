"""An HTTP client for one webhook, with the proxy and the authorities that the environment names.

httpx would read the environment itself, but it fails on settings that the URL does not need, and
matches no ranges in `NO_PROXY`.
"""

import os
import ssl
from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from urllib.request import getproxies

import httpx


class BadEnvironmentError(Exception):
    """The message names the variable, but not a proxy's URL, which may hold a password."""


def new_client(url: str) -> httpx.AsyncClient:
    target = httpx.URL(url)
    variable, proxy = proxy_for(target, getproxies())
    needs_tls = target.scheme == "https" or proxy.startswith("https:")
    authorities = _authorities() if needs_tls else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return httpx.AsyncClient(
            trust_env=False,
            proxy=httpx.Proxy(
                proxy, ssl_context=authorities if proxy.startswith("https:") else None
            )
            if proxy
            else None,
            verify=authorities,
            follow_redirects=False,
            timeout=None,  # httpx limits each read, and the caller the whole
            headers={"content-type": "application/json", "user-agent": "kozyr"},
        )
    except ImportError:
        raise BadEnvironmentError(f"{variable} is a SOCKS proxy: install socksio") from None
    except (ValueError, httpx.InvalidURL):
        raise BadEnvironmentError(f"{variable} is not an http, https or socks5 URL") from None


def proxy_for(url: httpx.URL, proxies: dict[str, str]) -> tuple[str, str]:
    """The variable and its proxy, or empty strings. `proxies` are by scheme, `all` and `no`."""
    scheme = url.scheme if proxies.get(url.scheme) else "all"
    exceptions = proxies.get("no", "").lower().replace(",", " ").split()
    if not (proxy := proxies.get(scheme)) or any(_covers(each, url) for each in exceptions):
        return "", ""
    return f"{scheme.upper()}_PROXY", proxy if "://" in proxy else f"http://{proxy}"


def _covers(exception: str, url: httpx.URL) -> bool:
    """As in curl, a range covers only a URL that is written with an address."""
    with suppress(ValueError):
        return ip_address(url.host) in ip_network(exception.strip("[]"), strict=False)
    if exception == "*":
        return True
    scheme, _, name = exception.rpartition("://")
    host = f"[{url.host}]" if ":" in url.host else url.raw_host.decode()
    port = url.port or (443 if url.scheme == "https" else 80)
    names = f".{host}", f".{host}:{port}"
    suffix = "." + name.lstrip("*.").rstrip("/")
    return scheme in ("", "all", url.scheme) and any(each.endswith(suffix) for each in names)


@cache
def _authorities() -> ssl.SSLContext:
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        file = os.environ.get("SSL_CERT_FILE")
        source = f"SSL_CERT_FILE, {file}," if file else "The list of authorities"
        raise BadEnvironmentError(f"{source} cannot be read: {error.strerror}") from None
