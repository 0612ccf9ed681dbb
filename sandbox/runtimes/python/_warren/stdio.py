"""Standard input, which has to block. Output goes through real descriptors, in files/file-driver.ts."""

import builtins
import getpass
import io
import os
import sys
from collections.abc import Buffer
from contextlib import suppress
from typing import Any

from . import machine
from .locks import RLock
from .seams import replace


class StandardInput(io.RawIOBase):
    name = "<stdin>"
    mode = "rb"

    def __init__(self) -> None:
        self._received = bytearray()
        self._at_end = False
        self._requested = False

    def receive(self, message: machine.Message) -> None:
        self._received += message.get("data", b"")
        self._at_end |= message["type"] == "stdin-end"

    def is_ready(self) -> bool:
        if not self._requested:
            self._requested = True
            machine.emit({"type": "read-stdin"})
        return bool(self._received or self._at_end)

    def readinto(self, buffer: Buffer, /) -> int:
        machine.block(self.is_ready)
        view = memoryview(buffer)
        size = min(len(view), len(self._received))
        view[:size] = self._received[:size]
        del self._received[:size]
        return size

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def isatty(self) -> bool:
        return bool(machine.launch["tty"]["stdin"])


class SharedReader(io.BufferedReader):
    """Lets threads read one after another. The lock in C would take the second for the first."""

    def __init__(self, raw: io.RawIOBase) -> None:
        super().__init__(raw)
        self._turn = RLock()

    def read(self, size: int | None = -1, /) -> bytes:
        with self._turn:
            return super().read(size)

    def read1(self, size: int = -1, /) -> bytes:
        with self._turn:
            return super().read1(size)

    def readline(self, size: int | None = -1, /) -> bytes:
        with self._turn:
            return super().readline(size)


standard_input = StandardInput()


_open: Any = builtins.open


def open_file(file: object, mode: str = "r", *args: object, **options: object) -> object:
    """The interpreter's descriptor 0 cannot block, so opening it gives the stream that can."""
    if file in (0, "/dev/stdin"):
        return sys.stdin.buffer if "b" in mode else sys.stdin
    return _open(file, mode, *args, **options)


def configure(*, unbuffered: bool) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(line_buffering=True, write_through=unbuffered)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        with suppress(Exception):
            if stream:
                stream.flush()


def after_fork() -> None:
    standard_input._requested = False


def install() -> None:
    machine.input_handlers["stdin"] = machine.input_handlers["stdin-end"] = standard_input.receive
    stdin = io.TextIOWrapper(SharedReader(standard_input), encoding="utf-8")
    replace(sys, stdin=stdin, __stdin__=stdin)
    replace(getpass, getpass=lambda prompt="Password: ", stream=None: input(prompt))
    replace(builtins, open=open_file)
    isatty, read = os.isatty, os.read
    replace(
        os,
        isatty=lambda fd: standard_input.isatty() if fd == 0 else isatty(fd),
        read=lambda fd, size: standard_input.read(size) if fd == 0 else read(fd, size),
    )
