"""The threads of `_thread`, on which the real `threading` is built. `machine.block` switches between them."""

import _thread
import importlib
import itertools
import os
import reprlib
import sys
import traceback
from collections.abc import Callable

import _warren_host

from . import machine, preemption
from .locks import Lock, RLock
from .seams import replace

# What threads.ts lets Python use, and room for the C code that runs past Python's last check.
STACK_BYTES = (160 + 64) * 1024

fork_hooks: dict[str, list[Callable[[], object]]] = {"before": [], "after_in_parent": [], "after_in_child": []}

_idents = itertools.count(machine.main.ident + 1)
_handles: dict[int, "Handle"] = {}
# The stack of the thread that ended last, which was still in use when it did.
_last_stack: bytearray | None = None
# In a forked child, the parent's threads. CPython still knows their frames, which point into their stacks.
_inherited: list["Handle"] = []


class Handle:
    """Stands in for `_thread._ThreadHandle`."""

    def __init__(self, ident: int = 0) -> None:
        self.ident = ident
        self.daemon = self.done = False
        self.work: Callable[[], object] | None = None
        self.stack: bytearray | None = None

    def is_done(self) -> bool:
        return self.done

    def _set_done(self) -> None:
        self.done = True

    def join(self, timeout: float | None = None) -> None:
        if not self.ident:
            raise RuntimeError("thread not started")
        if self.ident == machine.current.ident and not self.done:
            raise RuntimeError("Cannot join current thread")
        machine.block(self.is_done, None if timeout is None or timeout < 0 else timeout)


def get_ident() -> int:
    return machine.current.ident


def start_joinable_thread(function: Callable[[], object], handle: Handle | None = None, daemon: bool = True) -> Handle:
    handle = handle or Handle()
    if handle.ident:
        raise RuntimeError("thread already started")
    try:
        handle.stack = bytearray(STACK_BYTES)
    except MemoryError:
        raise RuntimeError("can't start new thread") from None
    handle.ident, handle.daemon, handle.work = next(_idents), daemon, function
    _handles[handle.ident] = handle
    _warren_host.add_thread(handle.ident, handle.stack)
    machine.threads.append(machine.Thread(handle.ident))
    if len(machine.threads) == 2:
        preemption.start()
    return handle


def start_new_thread(
    function: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object] | None = None, /
) -> int:
    if not callable(function):
        raise TypeError("first arg must be callable")
    if not isinstance(args, tuple):
        raise TypeError("2nd arg must be a tuple")
    return start_joinable_thread(lambda: function(*args, **(kwargs or {}))).ident


def run() -> None:
    """Be the life of the thread that has just been switched to for the first time."""
    handle = _handles[get_ident()]
    work, handle.work = handle.work, None
    assert work
    try:
        work()
    except SystemExit:
        pass
    except BaseException:
        print(f"Exception ignored in thread started by {work!r}:", file=sys.stderr)
        traceback.print_exc()


def leave() -> int:
    """End the current thread, and return the one that runs next."""
    global _last_stack
    handle = _handles.pop(get_ident())
    handle.done = True
    machine.threads.remove(machine.current)
    if len(machine.threads) == 1:
        preemption.stop()
    machine.current = machine.next_to_run()
    _last_stack, handle.stack = handle.stack, None
    return get_ident()


def _join_all() -> None:
    machine.block(lambda: all(handle.daemon for handle in _handles.values()))


def _register_at_fork(**hooks: Callable[[], object]) -> None:
    for when, hook in hooks.items():
        fork_hooks[when].append(hook)


def after_fork() -> None:
    machine.main = machine.current
    machine.threads[:] = [machine.current]
    _inherited.extend(_handles.values())
    for handle in _handles.values():
        handle.done = handle.ident != get_ident()
    _handles.clear()
    preemption.stop()


def install() -> None:
    preemption.install()
    replace(os, register_at_fork=_register_at_fork)
    replace(
        _thread,
        **dict.fromkeys(("allocate_lock", "allocate", "LockType", "lock"), Lock),
        RLock=RLock,
        _ThreadHandle=Handle,
        _make_thread_handle=Handle,
        get_ident=get_ident,
        get_native_id=lambda: machine.launch.get("pid", 1) + get_ident() - machine.main.ident,
        _get_main_thread_ident=lambda: machine.main.ident,
        start_joinable_thread=start_joinable_thread,
        start_new_thread=start_new_thread,
        start_new=start_new_thread,
        stack_size=lambda _size=0: 0,
        _count=lambda: len(_handles),
        _shutdown=_join_all,
    )
    replace(reprlib, get_ident=get_ident)
    assert "threading" not in sys.modules, "it would have copied the functions that were just replaced"
    queue = importlib.import_module("queue")
    replace(queue, SimpleQueue=vars(queue)["_PySimpleQueue"])
