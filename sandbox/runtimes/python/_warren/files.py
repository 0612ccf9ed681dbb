"""Locks, hard links and `TZ`, which the C library lacks. requests.ts is the other side."""

import errno
import fcntl
import os
import time
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from . import machine
from .errors import os_error
from .machine import ask
from .seams import replace
from .unsupported import refuse

_MODES = {fcntl.LOCK_SH: "shared", fcntl.LOCK_EX: "exclusive", fcntl.LOCK_UN: "unlock"}
_fcntl: Callable[..., object] = fcntl.fcntl
_zone: str | None = None


def _descriptor(file: object) -> int:
    if isinstance(file, int):
        return file
    if not hasattr(file, "fileno"):
        raise TypeError("argument must be an int, or have a fileno() method.")
    return int(file.fileno())


def _lock(file: object, operation: int, *where: list[int]) -> None:
    request = (_descriptor(file), _MODES[operation & ~fcntl.LOCK_NB], *where)
    while True:
        try:
            ask("lock", *request)
            return
        except BlockingIOError:
            if operation & fcntl.LOCK_NB:
                raise
        machine.block(partial(ask, "is_free", *request))


def flock(file: object, operation: int, /) -> None:
    if operation & ~fcntl.LOCK_NB not in _MODES:
        raise os_error(errno.EINVAL)
    _lock(file, operation)


def lockf(file: object, operation: int, length: int = 0, start: int = 0, whence: int = 0, /) -> None:
    if operation & ~fcntl.LOCK_NB not in _MODES:
        raise ValueError("unrecognized lockf argument")
    _lock(file, operation, [whence, start, length])


def os_lockf(descriptor: int, command: int, length: int, /) -> None:
    if command != os.F_TEST:
        operations = {os.F_ULOCK: fcntl.LOCK_UN, os.F_LOCK: fcntl.LOCK_EX, os.F_TLOCK: fcntl.LOCK_EX | fcntl.LOCK_NB}
        lockf(descriptor, operations[command], length, 0, os.SEEK_CUR)
    elif not ask("is_free", descriptor, "shared", [os.SEEK_CUR, 0, length]):
        raise os_error(errno.EACCES)


def control(file: object, command: int, argument: object = 0, /) -> object:
    while True:
        try:
            return _fcntl(file, command, argument)
        except BlockingIOError:
            if command != fcntl.F_SETLKW:
                raise
        time.sleep(0.01)


def link(src: str, dst: str, *, follow_symlinks: bool = True) -> None:
    try:
        ask("link", os.fsdecode(src), os.fsdecode(dst))
    except OSError as error:
        raise type(error)(error.errno, error.strerror, src, None, dst) from None


def _refuse_named_pipe(*_args: object, **_options: object) -> NoReturn:
    refuse("named pipes", "Use a socket, or a queue of the broker.")


def _raise(error: BaseException) -> NoReturn:
    raise error


def sqlite_sleep(microseconds: int) -> None:
    """Wait for SQLite, which nothing can interrupt: what a signal's handler raises is kept for later."""
    if any(isinstance(work, partial) and work.func is _raise for work in machine.interruptions):
        return
    try:
        machine.block(lambda: False, microseconds / 1e6)
    except BaseException as error:
        machine.interruptions.append(partial(_raise, error))


def tzset() -> None:
    global _zone
    if _zone == os.environ.get("TZ"):
        return
    _zone = os.environ.get("TZ")
    standard, summer = ask("time_zone", _zone)
    replace(
        time,
        timezone=standard["secondsWest"],
        altzone=summer["secondsWest"],
        daylight=int(standard["secondsWest"] != summer["secondsWest"]),
        tzname=(standard["name"], summer["name"]),
    )


def after_fork() -> None:
    ask("time_zone", _zone)


def install() -> None:
    replace(fcntl, flock=flock, lockf=lockf, fcntl=control)
    replace(os, lockf=os_lockf, link=link, mkfifo=_refuse_named_pipe, F_ULOCK=0, F_LOCK=1, F_TLOCK=2, F_TEST=3)
    replace(time, tzset=tzset)
