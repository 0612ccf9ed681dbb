"""The kernel's side of sockets: their state, and the machine's news about them."""

import errno
import itertools
import os
from collections import deque

from . import machine
from .errors import os_error

type Address = tuple[str, int]

LOOPBACK = "127.0.0.1"

_numbers = itertools.count(1)
_by_number: dict[int, "Endpoint"] = {}
by_port: dict[int, "Endpoint"] = {}
by_descriptor: dict[int, "Endpoint"] = {}


class Endpoint:
    """What a kernel would keep behind a socket's descriptor."""

    def __init__(self, number: int | None = None) -> None:
        self.number = next(_numbers) if number is None else number
        self.state = "new"
        self.known_to_machine = number is not None
        # Both ends of a connection within one process, such as pika's wake-up pair, stay in here.
        self.twin: Endpoint | None = None
        self.address: Address = ("0.0.0.0", 0)
        self.peer: Address = ("0.0.0.0", 0)
        self.addresses: list[str] = []
        self.received = bytearray()
        self.backlog: deque[Endpoint] = deque()
        self.error = 0
        self.can_send = True
        self.at_end = False
        _by_number[self.number] = self

    def is_readable(self) -> bool:
        return bool(self.received or self.backlog or self.at_end)

    def is_writable(self) -> bool:
        return self.state not in ("connecting", "listening")

    def open_descriptor(self) -> int:
        descriptor = os.open(os.devnull, os.O_RDWR)
        by_descriptor[descriptor] = self
        return descriptor

    def tell(self, effect: str, fields: machine.Message | None = None) -> None:
        self.known_to_machine = True
        machine.emit({"type": effect, "socket": self.number, **(fields or {})})

    def take_error(self) -> int:
        error, self.error = self.error, 0
        return error

    def raise_error(self) -> None:
        if self.error:
            raise os_error(self.take_error())

    def join(self, twin: "Endpoint") -> None:
        self.twin, twin.twin = twin, self
        self.state = twin.state = "connected"

    def announce(self) -> None:
        if self.state == "listening" and not self.known_to_machine:
            self.tell("listen", {"host": self.address[0], "port": self.address[1]})

    def close(self) -> None:
        self.state = "closed"
        _by_number.pop(self.number, None)
        if by_port.get(self.address[1]) is self:
            del by_port[self.address[1]]
        while self.backlog:
            self.backlog.pop().close()
        if self.twin:
            self.twin.at_end = True
        elif self.known_to_machine:
            self.tell("close")

    def receive(self, message: machine.Message) -> None:
        match message["type"]:
            case "data":
                self.received += message["data"]
            case "end":
                self.at_end = True
            case "resolved":
                self.addresses = list(message["addresses"])
            case "connected":
                self.state, self.address = "connected", (message["localAddress"], message["localPort"])
            case "listening":
                self.state = "bound" if self.state == "binding" else self.state
            case "accepted":
                accepted = Endpoint(message["socket"])
                accepted.state, accepted.address = "connected", (LOOPBACK, self.address[1])
                accepted.peer = (message["remoteAddress"], message["remotePort"])
                self.backlog.append(accepted)
            case "socket-error":
                self.error = getattr(errno, message["code"], errno.EHOSTUNREACH)
                self.state, self.at_end, self.can_send = "failed", True, False


def deliver(message: machine.Message) -> None:
    if endpoint := _by_number.get(message["listener" if "listener" in message else "socket"]):
        endpoint.receive(message)
    elif message["type"] == "accepted":
        Endpoint(message["socket"]).close()
