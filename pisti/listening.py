"""Take a port for the dashboard."""

from __future__ import annotations

import os
import socket
from contextlib import ExitStack, suppress

DEFAULT_PORT = 8501
LOOPBACK = "127.0.0.1"
_PORTS_TRIED = 50
# Reserved for documentation. It is only used to ask the system for its default route: nothing is sent.
_ANY_OUTSIDE_ADDRESS = ("192.0.2.1", 9)


class PortUnavailable(OSError):
    """The text is one line for the user."""


def _chosen_lan_address() -> str:
    return os.environ.get("PISTI_LAN_ADDRESS", "").strip()


def lan_address() -> str:
    """Where phones find this computer; `LOOPBACK` if it is on no network."""
    if chosen := _chosen_lan_address():
        return chosen
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_ANY_OUTSIDE_ADDRESS)
        return str(probe.getsockname()[0])
    return LOOPBACK


def _bind(addresses: set[str], port: int) -> list[socket.socket]:
    with ExitStack() as on_failure:
        sockets = [on_failure.enter_context(socket.create_server((address, port))) for address in sorted(addresses)]
        on_failure.pop_all()
    return sockets


def listen(port: int | None, lan: bool) -> list[socket.socket]:
    """With no `port`, the first free one from `DEFAULT_PORT`. Raises PortUnavailable."""
    chosen = _chosen_lan_address()
    addresses = {LOOPBACK} if not lan else {LOOPBACK, chosen} if chosen else {"0.0.0.0"}
    for candidate in range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED) if port is None else (port,):
        try:
            return _bind(addresses, candidate)
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno else str(error)
    raise PortUnavailable(f"Port {port or DEFAULT_PORT} cannot be used: {reason}. Choose another with --port.")
