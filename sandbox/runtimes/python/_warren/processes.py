"""Refuses child processes."""

import errno
import multiprocessing.process
import os
import subprocess
import sys
from types import ModuleType
from typing import NoReturn

from .errors import os_error
from .seams import replace
from .unsupported import refuse


def refuse_process(*_args: object, **_options: object) -> NoReturn:
    refuse("child processes", "Start the other program in a terminal of its own.")


class _Semaphore:
    """Lets `multiprocessing` be imported, and refuses when it is used."""

    SEM_VALUE_MAX = 2**31 - 1
    __init__ = refuse_process


def start_subprocess(*_args: object, **_options: object) -> NoReturn:
    # `platform` tries a few commands, and does without those that are missing.
    caller = sys._getframe(1)
    while caller.f_globals.get("__name__") == "subprocess" and caller.f_back:
        caller = caller.f_back
    if caller.f_globals.get("__name__") == "platform":
        raise os_error(errno.ENOENT)
    refuse_process()


def install() -> None:
    replace(multiprocessing.process.BaseProcess, start=refuse_process)
    semaphores = sys.modules["_multiprocessing"] = ModuleType("_multiprocessing")
    replace(semaphores, SemLock=_Semaphore, sem_unlink=refuse_process)
    sys.modules["_posixshmem"] = ModuleType("_posixshmem")
    replace(sys.modules["_posixshmem"], shm_open=refuse_process, shm_unlink=refuse_process)
    replace(subprocess, _can_fork_exec=True)
    replace(subprocess.Popen, __init__=start_subprocess)
    replace(os, **dict.fromkeys(("fork", "system", "execv", "execve", "posix_spawn"), refuse_process))
