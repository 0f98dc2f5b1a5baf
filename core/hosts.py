"""Lists of hosts, and the one rule on which addresses the server connects to for someone else."""

import asyncio
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from core.errors import RefusalError

NAME = re.compile(r"(?=.{1,253}$)([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
NAT64 = IPv6Network("64:ff9b::/96")


class Destination(NamedTuple):
    host: str  # In lower-case ASCII, or an IP address.
    port: int | None

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{self.port}" if self.port else host

    def is_in(self, patterns: Iterable[str]) -> bool:
        """`*.example.com` covers subdomains only, and a pattern without a port covers every one."""
        forms = (str(self), str(self._replace(port=None)))
        return any(
            form == pattern or (pattern.startswith("*.") and form.endswith(pattern[1:]))
            for pattern in patterns
            for form in forms
        )


def destination(address: str) -> Destination:
    """Return the host and port of a URL or of `host:port`. Raises ValueError if it has none."""
    parts = urlsplit(address if "://" in address else f"//{address}")
    if parts.port == 0:
        raise ValueError("Port 0 cannot be connected to.")
    with suppress(ValueError):
        return Destination(str(ip_address(parts.hostname or "")), parts.port)
    host = (parts.hostname or "").removesuffix(".").encode("idna").decode()
    if not NAME.fullmatch(host):
        raise ValueError("That is not the name of a host.")
    return Destination(host, parts.port)


def clean_pattern(typed: str) -> str:
    """Return what a person typed, which may be a whole URL, as an entry for a list of hosts."""
    text = typed.strip()
    wildcard = "*." if re.match(r"(\w+://)?\*\.", text) else ""
    with suppress(ValueError):
        found = destination(text.replace(wildcard, "", 1))
        # A wildcard needs a domain: not "com", and not the end of an IP address.
        if not wildcard or re.search(r"\.[a-z][^.]*$", found.host):
            return f"{wildcard}{found}"
    message = "Give a host such as example.com, *.example.com or example.com:8443."
    raise RefusalError("invalid_host", message)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        translated = IPv4Address(ip.packed[-4:]) if ip in NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def permitted(wanted: Destination, addresses: list[str], private_hosts: list[str]) -> list[str]:
    """Return those of a host's addresses that may be connected to, or refuse if none may."""
    if wanted.is_in(private_hosts):
        return addresses
    if public := [address for address in addresses if is_public(address)]:
        return public
    message = (
        f"Blocked {wanted}: it is not a public address. "
        "A site admin can allow it under Private hosts in Settings > Network."
    )
    raise RefusalError("private_address", message, status=403)


async def resolve(wanted: Destination, private_hosts: list[str]) -> list[str]:
    """Return the addresses to connect to. Never connect by name: its answer may have changed."""
    loop = asyncio.get_running_loop()
    try:
        found = await loop.getaddrinfo(wanted.host, None, type=socket.SOCK_STREAM)
    except OSError:
        message = f"The server cannot find a host named {wanted.host}."
        raise RefusalError("unknown_host", message, status=502) from None
    return permitted(wanted, [str(address[0]) for *_, address in found], private_hosts)
