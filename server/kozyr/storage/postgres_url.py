"""What asyncpg lacks to read a PostgreSQL URL as psql does.

Its parser is private, so it cannot give the hosts to fail over between. It also misreads a `+` or
`#` in a password, and ignores variables that insist on security.
"""

import configparser
import os
import re
import ssl
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, unquote_plus, urlencode

from kozyr.storage.interface import CannotOpenError

_URL = re.compile(
    r"""(?P<scheme>\w+)://
    (?: (?P<user>[^:@/?]*) (?: :(?P<password>[^@/?]*) )? @ )?
    (?P<hosts>[^@/?]*) (?: /(?P<dbname>[^@?]*) )? (?: \?(?P<query>.*) )?""",
    re.VERBOSE | re.DOTALL,
)
_HOST = re.compile(r"(?:\[(?P<ipv6>[^\]]+)\]|(?P<name>[^:\[]*))(?::(?P<port>[0-9]*))?")
# It quotes nothing, since a misread URL may have a piece of its password anywhere.
_UNREADABLE = (
    "The PostgreSQL URL cannot be read. Its form is postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
    "?NAME=VALUE. In a user name or password, write / as %2F, ? as %3F and @ as %40, or give the "
    "password in PGPASSWORD."
)

_VERIFY = (
    "Remove it, and have the server prove who it is with sslmode=verify-full and "
    "sslrootcert=system or sslrootcert=FILE."
)
# What asyncpg cannot do: the values that do not insist on it, and what to do instead.
_UNSUPPORTED = {
    "channel_binding": (("disable", "prefer"), _VERIFY),
    "gssencmode": (("disable", "prefer"), _VERIFY),
    "require_auth": ((), _VERIFY),
    "requirepeer": ((), "Remove it, and keep the socket in a folder that only PostgreSQL writes."),
    "sslcertmode": (("allow",), "Remove it. A client certificate is sent if there is one."),
    "sslcrldir": ((), "Join the lists into one file, and name it in sslcrl."),
    "min_protocol_version": (("3.0",), "Remove it."),
    "replication": (("0", "false", "no", "off"), "Remove it."),
}
# Every call has a time limit and the server sends keepalives, so the first five have no work left.
_WITHOUT_EFFECT = (
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "client_encoding", "gssdelegation", "load_balance_hosts"),
    *("max_protocol_version", "sslcompression", "sslkeylogfile", "sslsni"),
)
# The variables that asyncpg does not read, or whose values are needed here.
_VARIABLES = {"application_name": "PGAPPNAME", "connect_timeout": "PGCONNECT_TIMEOUT"} | {
    key: "PG" + key.replace("_", "").upper()
    for key in (
        *("host", "hostaddr", "port", "service", "options", "target_session_attrs"),
        *("requiressl", "sslmode", "sslrootcert", *_UNSUPPORTED.keys() - {"replication"}),
    )
}


class Host(NamedTuple):
    """None leaves a part to asyncpg's defaults."""

    name: str | None
    port: int | None

    def __str__(self) -> str:
        name = f"[{self.name}]" if self.name and ":" in self.name else self.name or ""
        return f"{name}:{self.port}" if self.port else name


class Url(NamedTuple):
    name: str  # for messages: it has no password or parameters
    hosts: list[Host]
    dsn: str  # all else that asyncpg needs
    connect_timeout: int  # 0 if there is none


def read_url(url: str) -> Url:
    """Raises `CannotOpenError`."""
    if not (parts := _URL.fullmatch(url)):
        raise CannotOpenError(_UNREADABLE)
    given = _parameters(parts)
    defaults = {key: os.environ.get(variable, "") for key, variable in _VARIABLES.items()}
    if service := (defaults | given)["service"]:
        defaults |= _read_service(service)
    parameters = {k: value for k, value in (defaults | given).items() if value and k != "service"}

    _drop_unsupported(parameters)
    _translate_tls(parameters)
    hosts = _take_hosts(parameters)
    if not re.fullmatch(r"\s*-?[0-9]{1,9}\s*", timeout := parameters.pop("connect_timeout", "0")):
        raise CannotOpenError("connect_timeout must be a whole number of seconds.")
    if name := parameters.pop("fallback_application_name", None):
        parameters.setdefault("application_name", name)
    if len(hosts) > 1 and parameters.get("target_session_attrs", "any") == "any":
        parameters["target_session_attrs"] = "read-write"  # a node has no use for a standby

    user = f"{parameters['user']}@" if "user" in parameters else ""
    place = f"{','.join(map(str, hosts))}/{parameters.get('dbname', '')}"
    dsn = f"postgresql://?{urlencode(parameters)}"
    return Url(f"{parts['scheme']}://{user}{place}", hosts, dsn, max(int(timeout), 0))


def _parameters(parts: re.Match[str]) -> dict[str, str]:
    names, ports = [], []
    for text in parts["hosts"].split(","):
        if not (host := _HOST.fullmatch(text)):
            raise CannotOpenError(_UNREADABLE)
        names.append(host["ipv6"] or host["name"])
        ports.append(host["port"] or "")
    found = {key: parts[key] for key in ("user", "password", "dbname")}
    found |= {"host": ",".join(names), "port": ",".join(ports)}
    parameters = {key: unquote(value) for key, value in found.items() if value and value.strip(",")}

    for pair in filter(None, (parts["query"] or "").split("&")):
        key, equals, value = pair.partition("=")
        if not equals:
            raise CannotOpenError(_UNREADABLE)
        # To psql a + is itself, but tools that write `options` put one for a space.
        parameters[unquote(key)] = unquote_plus(value) if key == "options" else unquote(value)
    return parameters


def _read_service(name: str) -> dict[str, str]:
    """asyncpg would silently skip an unknown service, and parameters such as `options`."""
    files = [os.environ.get("PGSERVICEFILE") or os.path.expanduser("~/.pg_service.conf")]  # noqa: PTH111
    if folder := os.environ.get("PGSYSCONFDIR"):
        files.append(str(Path(folder, "pg_service.conf")))
    for file in files:
        services = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            services.read(file, "utf-8")
        except (configparser.Error, UnicodeError):  # its text may quote a password
            raise CannotOpenError(f"{file} is not a PostgreSQL service file.") from None
        if services.has_section(name):
            return dict(services[name])
    raise CannotOpenError(f"The PostgreSQL service {name} is not in {' or '.join(files)}.")


def _drop_unsupported(parameters: dict[str, str]) -> None:
    for key, (harmless, advice) in _UNSUPPORTED.items():
        if (value := parameters.pop(key, None)) and value not in harmless:
            setting = f"{key}={value}"
            if os.environ.get(_VARIABLES.get(key, "")) == value:
                setting += f" (from {_VARIABLES[key]})"
            raise CannotOpenError(f"Kozyr's PostgreSQL driver cannot honour {setting}. {advice}")
    for key in _WITHOUT_EFFECT:
        parameters.pop(key, None)


def _translate_tls(parameters: dict[str, str]) -> None:
    for key, on in ("ssl", "true"), ("requiressl", "1"):  # older spellings
        if parameters.pop(key, None) == on and "verify" not in parameters.get("sslmode", ""):
            parameters["sslmode"] = "require"
    if parameters.get("sslrootcert") != "system":
        return
    if parameters.setdefault("sslmode", "verify-full") != "verify-full":
        raise CannotOpenError(
            "sslrootcert=system needs sslmode=verify-full: anyone can get a certificate that "
            "the system trusts, so the host's name must be checked."
        )
    if not (bundle := ssl.get_default_verify_paths().cafile):
        raise CannotOpenError(
            "sslrootcert=system found no file of trusted certificates on this system. "
            "Name one in sslrootcert or SSL_CERT_FILE."
        )
    parameters["sslrootcert"] = bundle


def _take_hosts(parameters: dict[str, str]) -> list[Host]:
    names = parameters.pop("host", "")
    if addresses := parameters.pop("hostaddr", ""):
        if names and parameters.get("sslmode") == "verify-full":
            raise CannotOpenError(
                "Kozyr's PostgreSQL driver cannot honour hostaddr with sslmode=verify-full. "
                "Remove hostaddr, and let the host's name resolve to that address."
            )
        names = addresses
    hosts, ports = names.split(","), parameters.pop("port", "").split(",")
    if len(ports) == 1:
        ports *= len(hosts)
    if len(ports) != len(hosts) or not all(map(_is_port, filter(None, ports))):
        raise CannotOpenError(
            "The PostgreSQL URL needs one port, or one for each host, from 1 to 65535."
        )
    return [
        Host(name or None, int(port) if port else None)
        for name, port in zip(hosts, ports, strict=True)
    ]


def _is_port(text: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,5}", text)) and 0 < int(text) < 2**16
