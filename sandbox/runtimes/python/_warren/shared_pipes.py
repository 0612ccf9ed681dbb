"""Pipes that other processes hold too. The machine keeps their bytes: kernel/shared-pipes.ts is the other side."""

import errno
import os
from collections import deque
from weakref import WeakValueDictionary

import _warren_host

from . import machine
from .errors import os_error

_by_name: WeakValueDictionary[str, "SharedPipe"] = WeakValueDictionary()
# Reads are answered in order, each into its list.
_awaited: deque[list[bytes]] = deque()


class SharedPipe:
    def __init__(self, name: str) -> None:
        self.name = name
        # As the machine last told.
        self.size = 0
        self.has_reader = self.has_writer = True
        self.is_watched = False

    @staticmethod
    def named(name: str) -> "SharedPipe":
        return _by_name.setdefault(name, SharedPipe(name))

    def tell(self, op: str, **fields: object) -> None:
        machine.emit({"type": "pipe", "pipe": self.name, "op": op, **fields})

    def hold(self, end: str, pid: int | None = None) -> None:
        self.tell("hold", end=end, pid=pid or os.getpid())

    def drop(self, end: str) -> None:
        self.tell("drop", end=end, pid=os.getpid())

    def write(self, data: bytes) -> None:
        if not self.has_reader:
            raise os_error(errno.EPIPE)
        if data:
            _warren_host.write_pipe(self.name, data)

    def read(self, size: int) -> bytes:
        """Return what is there, which may be nothing. This takes a turn."""
        answer = self._request(size)
        machine.block(lambda: answer)
        return answer[0]

    def is_readable(self) -> bool:
        if not self.is_watched:
            self._request(0)
        return self.size > 0 or not self.has_writer

    def _request(self, size: int) -> list[bytes]:
        self.is_watched = True
        _awaited.append([])
        self.tell("read", bytes=size)
        return _awaited[-1]


def _receive(message: machine.Message) -> None:
    if pipe := _by_name.get(message["pipe"]):
        pipe.size, pipe.has_reader, pipe.has_writer = message["size"], message["hasReader"], message["hasWriter"]
    if "data" in message:
        _awaited.popleft().append(message["data"])


def after_fork() -> None:
    _awaited.clear()
    for pipe in _by_name.values():
        pipe.is_watched, pipe.size = False, 0


machine.input_handlers["pipe"] = _receive
