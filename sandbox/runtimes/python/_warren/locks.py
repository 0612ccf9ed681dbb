"""The locks of `_thread`. C's own see one thread only, and would stop the whole process when they wait."""

import _thread

from . import machine


def _check(blocking: bool, timeout: float) -> None:
    if not blocking:
        raise ValueError("can't specify a timeout for a non-blocking call")
    if timeout < 0:
        raise ValueError("timeout value must be a non-negative number")
    if timeout > _thread.TIMEOUT_MAX:
        raise OverflowError("timestamp out of range for platform time_t")


class Lock:
    __slots__ = ("__weakref__", "_held")
    __module__ = "_thread"
    __qualname__ = "lock"

    def __init__(self) -> None:
        self._held = False

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if timeout != -1:
            _check(blocking, timeout)
        if self._held and blocking and timeout:
            machine.block(lambda: not self._held, None if timeout == -1 else timeout)
        was_free, self._held = not self._held, True
        return was_free

    def release(self) -> None:
        if not self._held:
            raise RuntimeError("release unlocked lock")
        self._held = False

    def locked(self) -> bool:
        return self._held

    def _at_fork_reinit(self) -> None:
        self._held = False

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    def __reduce__(self) -> str:
        raise TypeError("cannot pickle '_thread.lock' object")

    def __repr__(self) -> str:
        return f"<{'locked' if self._held else 'unlocked'} _thread.lock object at {id(self):#x}>"


class RLock:
    __slots__ = ("__weakref__", "_count", "_owner")
    __module__ = "_thread"

    def __init__(self) -> None:
        self._owner = self._count = 0

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if timeout != -1:
            _check(blocking, timeout)
        me = machine.current.ident
        if self._count and self._owner != me:
            if blocking and timeout:
                machine.block(lambda: not self._count, None if timeout == -1 else timeout)
            if self._count:
                return False
        self._owner = me
        self._count += 1
        return True

    def release(self) -> None:
        if not self._count or self._owner != machine.current.ident:
            raise RuntimeError("cannot release un-acquired lock")
        self._count -= 1

    def locked(self) -> bool:
        return self._count > 0

    def _is_owned(self) -> bool:
        return self._count > 0 and self._owner == machine.current.ident

    def _recursion_count(self) -> int:
        return self._count if self._is_owned() else 0

    def _release_save(self) -> tuple[int, int]:
        if not self._count:
            raise RuntimeError("cannot release un-acquired lock")
        state, self._count = (self._count, self._owner), 0
        return state

    def _acquire_restore(self, state: tuple[int, int]) -> None:
        self.acquire()
        self._count, self._owner = state

    def _at_fork_reinit(self) -> None:
        self._count = 0

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self.release()

    def __reduce__(self) -> str:
        raise TypeError("cannot pickle '_thread.RLock' object")

    def __repr__(self) -> str:
        state, owner = ("locked", self._owner) if self._count else ("unlocked", 0)
        return f"<{state} _thread.RLock object owner={owner} count={self._count} at {id(self):#x}>"
