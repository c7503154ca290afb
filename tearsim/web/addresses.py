"""Network addresses: this machine's, a proxy's, and the one that a request comes from."""

import ipaddress
import re
import socket
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote, urlsplit

import psutil

from tearsim.errors import InputError

_USUAL_PORTS = {"http": 80, "https": 443}
_IPV4 = re.compile(r"\b\d{1,3}(?:\.\d{1,3}){3}\b")


@lru_cache(maxsize=4096)
def parse_ip(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        found = ipaddress.ip_address(address)
    except ValueError:
        return None
    return getattr(found, "ipv4_mapped", None) or found


def is_loopback(address: str) -> bool:
    found = parse_ip(address)
    return address == "localhost" or (found is not None and found.is_loopback)


def client_address(peer: str, forwarded_for: str) -> str:
    """Only a proxy on this machine is believed, and only about the hop before it: a client can write the rest.

    A home has a whole IPv6 network, so that counts as one address.
    """
    hops = [hop.strip() for hop in forwarded_for.split(",") if hop.strip()]
    address = next((hop for hop in reversed([*hops, peer]) if not is_loopback(hop)), peer)
    found = parse_ip(address)
    return str(ipaddress.ip_network((found, 64), strict=False)) if found and found.version == 6 else address[:50]


def public_url(given: str) -> str:
    """The address at which a proxy serves a page, in the form that browsers send it, and ending in a slash."""
    try:
        parts = urlsplit(given.strip())
        name, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        name = ""
    if not name or parts.scheme not in _USUAL_PORTS or parts.query or parts.fragment or parts.username:
        raise InputError("expected an address such as https://table.example.org/, with no ? or # part")
    host = (f"[{name}]" if ":" in name else name) + ("" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}")
    return f"{parts.scheme}://{host}{quote(parts.path.rstrip('/'), safe='/%')}/"


def lan_addresses() -> list[str]:
    links = (link for links in psutil.net_if_addrs().values() for link in links if link.family == socket.AF_INET)
    return likeliest_first([f"{link.address}/{link.netmask or 32}" for link in links], _routing_table())


def likeliest_first(interfaces: list[str], routing_table: str) -> list[str]:
    """The address on the default route's network, which a virtual adapter's is not; then home networks."""
    gateway = _default_gateway(routing_table)
    usable = [own for own in map(ipaddress.IPv4Interface, interfaces) if not (own.is_loopback or own.is_link_local)]
    usable.sort(key=lambda own: (not (gateway and gateway in own.network), not str(own).startswith("192.168.")))
    return [str(own.ip) for own in usable]


def _routing_table() -> str:
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "linux":
            return Path("/proc/net/route").read_text()
        return subprocess.run(["netstat", "-rn"], capture_output=True, text=True, errors="replace", timeout=5).stdout
    return ""


def _default_gateway(routing_table: str) -> ipaddress.IPv4Address | None:
    """From Linux's table, which is in hexadecimal, or from netstat's on macOS and Windows. The least metric wins."""
    found: list[tuple[int, ipaddress.IPv4Address]] = []
    for fields in map(str.split, routing_table.splitlines()):
        match fields:
            case [_, "00000000", gateway, _, _, _, metric, "00000000", *_]:
                found.append((int(metric), ipaddress.IPv4Address(int(gateway, 16).to_bytes(4, sys.byteorder))))
            case ["0.0.0.0", "0.0.0.0", gateway, _, metric] if _IPV4.fullmatch(gateway):
                found.append((int(metric), ipaddress.IPv4Address(gateway)))
            case ["default", gateway, *_] if _IPV4.fullmatch(gateway):
                found.append((len(found), ipaddress.IPv4Address(gateway)))
    return min(found)[1] if found else None
