"""`os.pipe`, and the calls on descriptors that have to block. The C library holds only their places."""

import _socket
import builtins
import errno
import fcntl
import io
import os
from collections.abc import Buffer, Callable
from typing import Any

from . import machine
from .endpoints import Endpoint, by_descriptor, close_descriptor, inheritable
from .errors import os_error
from .seams import replace
from .stdio import SharedReader

# The functions that ours stand in front of.
_plain: dict[str, Callable[..., Any]] = {}


def pipe() -> tuple[int, int]:
    reader, writer = Endpoint(), Endpoint()
    reader.join(writer)
    reader.can_send, writer.can_receive = False, False
    return reader.open_descriptor(), writer.open_descriptor()


def read(descriptor: int, size: int, /) -> bytes:
    if not (endpoint := by_descriptor.get(descriptor)):
        return bytes(_plain["read"](descriptor, size))
    if not endpoint.can_receive:
        raise os_error(errno.EBADF)
    while size and not endpoint.has_input(size):
        if not machine.block(endpoint.is_readable, None if endpoint.blocking else 0):
            raise os_error(errno.EAGAIN)
    data = bytes(endpoint.received[:size])
    del endpoint.received[:size]
    return data


def read_into(descriptor: int, buffer: Buffer, /) -> int:
    view = memoryview(buffer).cast("B")
    data = read(descriptor, len(view))
    view[: len(data)] = data
    return len(data)


def write(descriptor: int, data: Buffer, /) -> int:
    if not (endpoint := by_descriptor.get(descriptor)):
        return int(_plain["write"](descriptor, data))
    payload = bytes(memoryview(data))
    endpoint.write(payload)
    return len(payload)


def close(fd: int) -> None:
    close_descriptor(fd) if fd in by_descriptor else _plain["close"](fd)


def close_range(low: int, high: int, /) -> None:
    for descriptor in [each for each in by_descriptor if low <= each < high]:
        close_descriptor(descriptor)
    _plain["closerange"](low, high)


def dup(descriptor: int, /) -> int:
    endpoint = by_descriptor.get(descriptor)
    return endpoint.open_descriptor() if endpoint else int(_plain["dup"](descriptor))


def dup2(fd: int, fd2: int, inheritable: bool = True) -> int:
    endpoint = by_descriptor.get(fd)
    if fd == fd2 or not (endpoint or fd2 in by_descriptor):
        return int(_plain["dup2"](fd, fd2))
    if fd2 in by_descriptor:
        close_descriptor(fd2)
    _plain["dup2"](fd, fd2)
    if endpoint:
        endpoint.open_descriptor(fd2)
        set_inheritable(fd2, inheritable)
    return fd2


def set_inheritable(descriptor: int, wanted: bool, /) -> None:
    if descriptor in by_descriptor:
        (inheritable.add if wanted else inheritable.discard)(descriptor)


def set_blocking(descriptor: int, blocking: bool, /) -> None:
    if endpoint := by_descriptor.get(descriptor):
        endpoint.blocking = bool(blocking)


def get_blocking(descriptor: int, /) -> bool:
    return descriptor not in by_descriptor or by_descriptor[descriptor].blocking


def control(file: Any, command: int, argument: Any = 0, /) -> object:  # noqa: ANN401
    descriptor = file.fileno() if hasattr(file, "fileno") else file
    if descriptor not in by_descriptor or command not in (fcntl.F_GETFL, fcntl.F_SETFL):
        return _plain["fcntl"](file, command, argument)
    if command == fcntl.F_SETFL:
        set_blocking(descriptor, not argument & os.O_NONBLOCK)
        return 0
    return os.O_RDWR | (0 if get_blocking(descriptor) else os.O_NONBLOCK)


class PipeFile(io.RawIOBase):
    """Stands in for `io.FileIO`."""

    def __init__(self, descriptor: int, mode: str, closefd: bool) -> None:
        self.name, self.mode, self.closefd = descriptor, mode, closefd

    def fileno(self) -> int:
        self._checkClosed()
        return self.name

    def readable(self) -> bool:
        return "r" in self.mode

    def writable(self) -> bool:
        return "r" not in self.mode

    def readinto(self, buffer: Buffer, /) -> int | None:
        try:
            return read_into(self.fileno(), buffer)
        except BlockingIOError:
            return None

    def write(self, data: Buffer, /) -> int:
        return write(self.fileno(), data)

    def close(self) -> None:
        was_open = not self.closed
        super().close()
        if was_open and self.closefd:
            close(self.name)


def _open_pipe(
    file: int,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
) -> object:
    raw = PipeFile(file, mode, closefd)
    if buffering == 0:
        return raw
    buffered = SharedReader(raw) if raw.readable() else io.BufferedWriter(raw)
    return buffered if "b" in mode else io.TextIOWrapper(buffered, encoding, errors, newline, buffering == 1)


def open_file(file: object, *args: Any, **options: Any) -> object:  # noqa: ANN401
    if type(file) is int and file in by_descriptor:
        return _open_pipe(file, *args, **options)
    return _plain["open"](file, *args, **options)


def install() -> None:
    _plain.update(vars(os), open=builtins.open, fcntl=fcntl.fcntl)
    replace(
        os,
        pipe=pipe,
        read=read,
        readinto=read_into,
        write=write,
        close=close,
        closerange=close_range,
        dup=dup,
        dup2=dup2,
        set_blocking=set_blocking,
        get_blocking=get_blocking,
        set_inheritable=set_inheritable,
        get_inheritable=lambda descriptor: descriptor in inheritable or descriptor <= 2,
    )
    replace(_socket, dup=dup, close=close)
    replace(fcntl, fcntl=control)
    replace(builtins, open=open_file)
    replace(io, open=open_file)
