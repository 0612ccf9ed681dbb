"""Makes Python believe that it is on Linux. Packages that see Emscripten reach for JavaScript, or give up."""

import importlib
import os
import sys

from . import machine
from .seams import replace

# Pools start this many workers unless told otherwise, and each is a whole interpreter.
PROCESSORS = 2
STUDENT = 1000

_statvfs = os.statvfs


def user_id() -> int:
    return int(machine.launch.get("uid", STUDENT))


def uname() -> os.uname_result:
    return os.uname_result(("Linux", os.environ.get("HOSTNAME", "localhost"), "6.1.0", "#1", "wasm32"))


def statvfs(path: str) -> os.statvfs_result:
    """`multiprocessing` puts shared memory in a temporary folder once it has seen that /dev/shm has no room."""
    return os.statvfs_result([0] * 10) if path == "/dev/shm" else _statvfs(path)


def install() -> None:
    replace(sys, platform="linux")
    replace(
        os,
        **dict.fromkeys(("getuid", "geteuid", "getgid", "getegid"), user_id),
        getgroups=lambda: [user_id()],
        uname=uname,
        statvfs=statvfs,
        cpu_count=lambda: PROCESSORS,
        process_cpu_count=lambda: PROCESSORS,
    )
    # It would search the interpreter's file for the name of a C library.
    replace(importlib.import_module("platform"), libc_ver=lambda *_args, **_options: ("", ""))
