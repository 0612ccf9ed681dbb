"""The kernel's side of sockets and pipes: their state, and the machine's news about them."""

import errno
import itertools
import os
from collections import deque
from time import monotonic

import _warren_host

from . import machine
from .errors import os_error
from .shared_pipes import SharedPipe
from .unsupported import refuse

type Address = tuple[str, int]

LOOPBACK = "127.0.0.1"

_numbers = itertools.count(1)
_by_number: dict[int, "Endpoint"] = {}
by_port: dict[int, "Endpoint"] = {}
by_descriptor: dict[int, "Endpoint"] = {}
# The descriptors that a child gets unless it is told which.
inheritable: set[int] = set()

_close_in_c = os.close


class Endpoint:
    """What a kernel would keep behind a socket's descriptor."""

    # Once another process holds it too, the two directions of a pair are pipes of the machine's.
    incoming: SharedPipe | None = None
    outgoing: SharedPipe | None = None
    # Gets what arrives here: the input of a child, where this is the output of another.
    relay: "Endpoint | None" = None
    # A port that several processes hold is listened on by the first of them to look for a connection.
    is_lent = False
    listens_from = 0.0
    can_receive = blocking = True
    descriptors = 0
    # Of a Unix socket.
    path = ""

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
        if self.is_lent and not self.known_to_machine and monotonic() >= self.listens_from:
            self.announce(if_lent=True)
        return bool(self.received or self.backlog or self.at_end or (self.incoming and self.incoming.is_readable()))

    def has_input(self, size: int) -> bool:
        """Take up to `size` bytes from a shared pipe, if there are none here."""
        self.check_own()
        if self.incoming and not self.received and not self.at_end:
            self.received += self.incoming.read(size)
            self.at_end = not self.received and not self.incoming.has_writer and not self.incoming.size
        return bool(self.received or self.at_end)

    def write(self, payload: bytes) -> None:
        if self.state != "connected" or not self.can_send or (self.twin and self.twin.state == "closed"):
            self.check_own()
            raise os_error(errno.EPIPE)
        if self.twin:
            self.twin.received += payload
        elif self.outgoing:
            self.outgoing.write(payload)
        else:
            _warren_host.send(self.number, payload)

    def check_own(self) -> None:
        if self.state == "foreign":
            refuse("one connection in two processes", "Let each process open its own, after it has started.")

    def is_writable(self) -> bool:
        return self.state not in ("connecting", "listening")

    def open_descriptor(self, descriptor: int | None = None) -> int:
        descriptor = os.open(os.devnull, os.O_RDWR) if descriptor is None else descriptor
        by_descriptor[descriptor] = self
        self.descriptors += 1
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

    def announce(self, *, if_lent: bool = False) -> None:
        if self.state == "listening" and not self.known_to_machine and self.is_lent == if_lent:
            self.tell("listen", {"host": self.address[0], "port": self.address[1]})

    def lend_port(self) -> None:
        if self.known_to_machine:
            self.tell("close")
        self.is_lent, self.known_to_machine = True, False

    def close(self) -> None:
        self.state = "closed"
        _by_number.pop(self.number, None)
        if by_port.get(self.address[1]) is self:
            del by_port[self.address[1]]
        while self.backlog:
            self.backlog.pop().close()
        if self.incoming:
            self.incoming.drop("read")
        if self.outgoing:
            self.outgoing.drop("write")
        if self.twin:
            self.twin.at_end = True
        elif self.known_to_machine:
            self.tell("close")

    def receive(self, message: machine.Message) -> None:
        match message["type"]:
            case "data" if self.relay:
                _warren_host.send(self.relay.number, message["data"])
            case "end" if self.relay:
                self.relay.close()
            case "socket-error" if self.is_lent:
                self.known_to_machine, self.listens_from = False, monotonic() + 1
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


def close_descriptor(descriptor: int) -> None:
    endpoint = by_descriptor.pop(descriptor)
    inheritable.discard(descriptor)
    _close_in_c(descriptor)
    endpoint.descriptors -= 1
    if endpoint.descriptors <= 0:
        endpoint.close()


def after_fork() -> None:
    """The machine's sockets stay with the parent."""
    for endpoint in _by_number.values():
        endpoint.backlog.clear()
        if endpoint.known_to_machine:
            endpoint.known_to_machine, endpoint.state = False, "foreign"


def deliver(message: machine.Message) -> None:
    if endpoint := _by_number.get(message["listener" if "listener" in message else "socket"]):
        endpoint.receive(message)
    elif message["type"] == "accepted":
        Endpoint(message["socket"]).close()
