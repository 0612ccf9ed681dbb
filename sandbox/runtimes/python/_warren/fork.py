"""`os.fork`. The child is a new worker with a copy of this one's memory, and fork.ts takes its frames up again."""

import importlib
import os
import random
import sys
from collections.abc import Callable
from typing import NoReturn
from weakref import WeakSet

from . import endpoints, files, inheritance, machine, processes, shared_pipes, stdio, threads
from .unsupported import refuse

# The pipes of semaphores, which have no descriptor.
semaphores: WeakSet[shared_pipes.SharedPipe] = WeakSet()


class InChild(BaseException):
    """Raised in the child, where its parent was when the memory was copied."""


def _run_hooks(when: str) -> None:
    hooks: list[Callable[[], object]] = threads.fork_hooks[when]
    for hook in reversed(hooks) if when == "before" else hooks:
        try:
            hook()
        except Exception:
            importlib.import_module("traceback").print_exc()


def _become_child() -> None:
    machine.launch.update(machine.read_mail()[0])
    machine.chance.seed(machine.launch["seed"])
    machine.interruptions.clear()
    machine.alarms.clear()
    machine.before_waiting.clear()
    processes.children.clear()
    for part in (threads, shared_pipes, endpoints, stdio, files):
        part.after_fork()
    random.seed()
    _run_hooks("after_in_child")


def fork() -> int:
    _run_hooks("before")
    pid: int = machine.ask("next_child_pid")
    for endpoint in dict.fromkeys(endpoints.by_descriptor.values()):
        inheritance.share(endpoint, pid)
    for pipe in semaphores:
        pipe.hold("read", pid)
        pipe.hold("write", pid)
    try:
        machine.ask("fork", processes.describe(pid))
    except InChild:
        pid = 0
    if pid == 0:
        _become_child()
        return 0
    _run_hooks("after_in_parent")
    processes.await_start(pid)
    return pid


def return_into_c() -> NoReturn:
    """Stand in for C code that had called Python before the fork. Its stack is not in the memory that was copied."""
    caller = sys._getframe().f_back
    if not caller:
        machine.end(0)
    if caller.f_globals.get("__name__") in ("_warren.command_line", "runpy", "_warren.threads"):
        raise SystemExit
    refuse("a forked child that returns into built-in code", "End the child with sys.exit() or os._exit().")


def install() -> None:
    # Not through `replace`, whose wrapper is C code that the child would have to return into.
    os.fork = fork
