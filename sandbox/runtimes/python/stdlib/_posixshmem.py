"""Shared memory is a file that each process maps."""

import os

PREFIX = "/tmp/.shm-"


def shm_open(path: str, flags: int, mode: int = 0o777) -> int:
    return os.open(PREFIX + path.lstrip("/"), flags, mode)


def shm_unlink(path: str, /) -> None:
    os.unlink(PREFIX + path.lstrip("/"))
