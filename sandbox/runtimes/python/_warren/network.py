"""Name look-up and `select`, and the seams that put the machine's network under Python."""

import _socket
import os
import select
from collections.abc import Iterable
from typing import Protocol

from . import endpoints, machine, stdio
from .endpoints import LOOPBACK, Address, Endpoint
from .seams import replace
from .sockets import AF_UNIX, Socket, socketpair

SERVICES = {"http": 80, "https": 443, "amqp": 5672, "amqps": 5671}
UNKNOWN_HOST = (-2, "Name or service not known")


class HasDescriptor(Protocol):
    def fileno(self) -> int: ...


def gethostname() -> str:
    return os.environ.get("HOSTNAME", "localhost")


def _is_numeric(host: str) -> bool:
    try:
        _socket.inet_pton(_socket.AF_INET6 if ":" in host else _socket.AF_INET, host)
    except OSError:
        return False
    return True


def _resolve(host: str, port: int = 0) -> list[str]:
    if not host:
        return ["0.0.0.0"]
    if _is_numeric(host):
        return [host]
    if host.lower() == "localhost":
        return [LOOPBACK]
    query = Endpoint()
    query.tell("resolve", {"host": host, "port": port})
    machine.block(lambda: query.addresses or query.error)
    query.close()
    if query.error:
        raise _socket.gaierror(*UNKNOWN_HOST)
    return query.addresses


def getaddrinfo(
    host: str | bytes | None,
    port: str | bytes | int | None,
    family: int = 0,
    type: int = 0,
    proto: int = 0,
    flags: int = 0,
) -> list[tuple[int, int, int, str, Address]]:
    service = port.decode() if isinstance(port, bytes) else str(port or 0)
    if not service.isdigit() and service not in SERVICES:
        raise _socket.gaierror(-8, "Servname not supported for ai_socktype")
    number = SERVICES.get(service) or int(service)
    if host in ("", b""):
        raise _socket.gaierror(*UNKNOWN_HOST)
    if host is None:
        host = "" if flags & _socket.AI_PASSIVE else LOOPBACK
    addresses = _resolve(host.decode() if isinstance(host, bytes) else host, number)
    family = family or (_socket.AF_INET6 if ":" in addresses[0] else _socket.AF_INET)
    kind = (family, type or _socket.SOCK_STREAM, proto or _socket.IPPROTO_TCP, "")
    return [(*kind, (address, number)) for address in addresses]


def _is_ready(file: int | HasDescriptor, *, to_write: bool) -> bool:
    descriptor = file if isinstance(file, int) else file.fileno()
    if endpoint := endpoints.by_descriptor.get(descriptor):
        return endpoint.is_writable() if to_write else endpoint.is_readable()
    if descriptor < 0:
        raise ValueError(f"file descriptor cannot be a negative integer ({descriptor})")
    return to_write or descriptor != 0 or stdio.standard_input.is_ready()


def select_files[File: int | HasDescriptor](
    readers: Iterable[File], writers: Iterable[File], _errors: object, timeout: float | None = None, /
) -> tuple[list[File], list[File], list[File]]:
    if timeout is not None and timeout < 0:
        raise ValueError("timeout must be non-negative")
    readers, writers = tuple(readers), tuple(writers)
    readable: list[File] = []
    writable: list[File] = []

    def any_is_ready() -> object:
        nonlocal readable, writable
        readable = [file for file in readers if _is_ready(file, to_write=False)]
        writable = [file for file in writers if _is_ready(file, to_write=True)]
        return readable or writable

    machine.block(any_is_ready, timeout)
    return readable, writable, []


def install() -> None:
    for kind in ("resolved", "connected", "listening", "accepted", "data", "end", "socket-error"):
        machine.input_handlers[kind] = endpoints.deliver
    replace(
        _socket,
        socket=Socket,
        SocketType=Socket,
        AF_UNIX=AF_UNIX,
        SO_REUSEADDR=2,
        SO_REUSEPORT=15,
        socketpair=socketpair,
        getaddrinfo=getaddrinfo,
        gethostname=gethostname,
        gethostbyname=lambda host: _resolve(host)[0],
        gethostbyname_ex=lambda host: (host, [], _resolve(host)),
        gethostbyaddr=lambda host: ("localhost", [], _resolve(host)),
    )
    replace(select, select=select_files)
    # Libraries prefer `poll` where it exists, and it knows nothing of our sockets.
    del select.poll
