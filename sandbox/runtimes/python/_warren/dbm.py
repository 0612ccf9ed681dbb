"""`dbm`, which Pyodide leaves out and `shelve` needs. A file is a SQLite database, as in Python 3.13 and later."""

import builtins
import os
import sqlite3
import sys
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any, Self

type _Key = str | bytes

_OPEN_MODES = {"r": "ro", "w": "rw", "c": "rwc", "n": "rwc"}
_TABLE = "CREATE TABLE IF NOT EXISTS Dict (key BLOB UNIQUE NOT NULL, value BLOB NOT NULL)"


class error(OSError):
    __module__ = "dbm"


class _Database(MutableMapping[_Key, _Key]):
    def __init__(self, path: Path, flag: str) -> None:
        address = f"{path.absolute().as_uri()}?mode={_OPEN_MODES[flag]}"
        self._connection: sqlite3.Connection | None = sqlite3.connect(address, autocommit=True, uri=True)
        if flag != "r":
            # This fails while another program has the file open in another mode.
            with suppress(error):
                self._run("PRAGMA journal_mode = wal")
            self._run(_TABLE)

    def _run(self, statement: str, *values: _Key) -> list[Any]:
        if not self._connection:
            raise error("DBM object has already been closed")
        try:
            return self._connection.execute(statement, values).fetchall()
        except sqlite3.Error as problem:
            raise error(str(problem)) from None

    def __getitem__(self, key: _Key) -> bytes:
        for (value,) in self._run("SELECT value FROM Dict WHERE key = CAST(? AS BLOB)", key):
            return bytes(value)
        raise KeyError(key)

    def __setitem__(self, key: _Key, value: _Key) -> None:
        self._run("REPLACE INTO Dict VALUES (CAST(? AS BLOB), CAST(? AS BLOB))", key, value)

    def __delitem__(self, key: _Key) -> None:
        if not self._run("DELETE FROM Dict WHERE key = CAST(? AS BLOB) RETURNING 1", key):
            raise KeyError(key)

    def __iter__(self) -> Iterator[bytes]:
        return (key for (key,) in self._run("SELECT key FROM Dict"))

    def __len__(self) -> int:
        return int(self._run("SELECT count(*) FROM Dict")[0][0])

    def keys(self) -> list[bytes]:  # type: ignore[override]
        return list(self.__iter__())

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def whichdb(filename: str) -> str | None:
    """Name the module that can open a file. Give "" if none can, and None if there is no file."""
    try:
        with builtins.open(filename, "rb") as file:
            start = file.read(16)
    except OSError:
        return None
    return "dbm.sqlite3" if start == b"SQLite format 3\0" else "" if start else None


def open(file: str, flag: str = "r", mode: int = 0o666) -> _Database:
    if flag not in _OPEN_MODES:
        raise ValueError(f"Flag must be one of 'r', 'w', 'c', or 'n', not {flag!r}")
    path = Path(os.fsdecode(file))
    if flag == "n":
        path.unlink(missing_ok=True)
    if flag in "cn":
        path.touch(mode)
    elif not path.exists():
        raise error("db file doesn't exist; use 'c' or 'n' flag to create a new db")
    if whichdb(file) == "":
        raise error("db type could not be determined")
    return _Database(path, flag)


def install() -> None:
    package, backend = ModuleType("dbm"), ModuleType("dbm.sqlite3")
    vars(backend).update(open=open, error=error)
    vars(package).update(open=open, whichdb=whichdb, error=(error, OSError), sqlite3=backend, __path__=[])
    sys.modules.update({"dbm": package, "dbm.sqlite3": backend})
