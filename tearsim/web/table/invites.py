"""The addresses at which friends can reach this machine, found without sending anything."""

import ipaddress
import socket
import sys
from contextlib import suppress

import segno

from tearsim.table.views import View

_GET_ADDRESS = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR, on Linux and on macOS and the BSDs


def lan_urls(port: int) -> list[str]:
    """Likeliest first: home networks, then office networks, then those of containers and the rest."""
    found = {ipaddress.IPv4Address(address) for address in _addresses()}
    usable = [str(address) for address in sorted(found) if not (address.is_loopback or address.is_link_local)]
    usable.sort(key=lambda address: (not address.startswith("192.168."), not address.startswith("10.")))
    return [f"http://{address}:{port}/" for address in usable or [socket.gethostname()]]


def invite_view(url: str) -> View:
    return {"url": url, "qr": segno.make(url, micro=False).svg_data_uri(scale=6, light="#fff")}


def _addresses() -> list[str]:
    addresses = []
    if sys.platform == "win32":
        with suppress(OSError):
            addresses = socket.gethostbyname_ex(socket.gethostname())[2]
    else:
        import fcntl

        with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # an interface without an address
                    answer = fcntl.ioctl(probe, _GET_ADDRESS, name.encode().ljust(256, b"\0"))
                    addresses.append(socket.inet_ntoa(answer[20:24]))
    return addresses
