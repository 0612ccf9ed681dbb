"""Semaphores between processes, which the machine counts."""

import threading
import time

from _warren import fork, machine
from _warren.shared_pipes import SharedPipe

RECURSIVE_MUTEX = 0
flags: dict[str, int] = {}


class SemLock:
    SEM_VALUE_MAX = 2**31 - 1
    handle = 0

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        self.kind, self.maxvalue = kind, maxvalue
        self.name = None if unlink else name
        self._taken = self._owner = 0
        self._pipe = SharedPipe.named(name)
        self._pipe.hold("read")
        self._pipe.hold("write")
        self._pipe.tell("post", count=value)
        fork.semaphores.add(self._pipe)

    @classmethod
    def _rebuild(cls, _handle: int, kind: int, maxvalue: int, name: str) -> "SemLock":
        return cls(kind, 0, maxvalue, name, unlink=False)

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        if self.kind != RECURSIVE_MUTEX or not self._is_mine():
            deadline = None if timeout is None else time.monotonic() + timeout
            while not self._pipe.read(1):
                left = None if deadline is None else deadline - time.monotonic()
                if not block or not machine.block(self._pipe.is_readable, left):
                    return False
        self._taken += 1
        self._owner = threading.get_ident()
        return True

    def release(self) -> None:
        if self.kind == RECURSIVE_MUTEX and not self._is_mine():
            raise AssertionError("attempt to release recursive lock not owned by thread")
        # Asking takes a turn, so it is spared where the answer is plain.
        if self._taken <= 0 and self.maxvalue < self.SEM_VALUE_MAX and self._get_value() >= self.maxvalue:
            raise ValueError("semaphore or lock released too many times")
        self._taken -= 1
        if self.kind != RECURSIVE_MUTEX or self._taken == 0:
            self._pipe.tell("post", count=1)

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    def _count(self) -> int:
        return self._taken

    def _is_mine(self) -> bool:
        return self._taken > 0 and self._owner == threading.get_ident()

    def _get_value(self) -> int:
        self._pipe.read(0)
        return self._pipe.size

    def _is_zero(self) -> bool:
        return self._get_value() == 0

    def _after_fork(self) -> None:
        self._taken = 0


def sem_unlink(_name: str, /) -> None:
    """Do nothing: a semaphore goes with the last process that has it."""
