"""One program's life, from the restored snapshot to its exit code."""

import atexit
import gc
import importlib
import io
import logging
import os
import random
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from typing import NoReturn

import _warren_host

from . import command_line, inheritance, machine, packages, stdio, tracebacks
from .seams import replace

_WRITERS = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


def _exit_code(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return int(request.code or 0)
    print(request.code, file=sys.stderr)
    return 1


def _run() -> tuple[int, machine.Message | None]:
    try:
        command_line.run(machine.launch["args"])
    except SystemExit as request:
        return _exit_code(request), None
    except BaseException as error:
        _warren_host.release_memory_reserve()
        stdio.flush()
        code = 128 + signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1
        try:
            return code, tracebacks.report(error)
        except SystemExit as request:
            return _exit_code(request), tracebacks.describe(error)
    return 0, None


def _finalize() -> None:
    """Do what a program can notice of the interpreter's shutdown."""
    try:
        vars(threading)["_shutdown"]()
    except BaseException:
        print("Exception ignored on threading shutdown:", file=sys.stderr)
        traceback.print_exc()
    atexit._run_exitfuncs()
    # The snapshot's objects are frozen, so this sees only the program's own.
    for leftover in gc.get_objects():
        if type(leftover) in _WRITERS:
            with suppress(OSError, ValueError):
                leftover.flush()
    leftover = None
    sys.modules.pop("__main__", None)
    gc.collect()
    stdio.flush()


def _suit_older_image() -> None:
    major, minor, *_ = f"{os.environ.get('PYTHON_VERSION')}.".split(".")
    if major == "3" and minor.isdecimal() and int(minor) < sys.version_info.minor:
        importlib.import_module("_warren_older").restore(int(minor))


def main() -> NoReturn:
    machine.launch.update(machine.read_mail()[0])
    os.environ.update(machine.launch["env"])
    inheritance.take_over()
    packages.begin()
    _suit_older_image()
    time.tzset()
    random.seed()
    machine.chance.seed(machine.launch["seed"])
    replace(logging, _startTime=time.time_ns())
    code, error = _run()
    _finalize()
    machine.end(code, error)
