"""`sqlite3` refuses a connection that another thread has opened. Its check is in C, which sees one thread only."""

import _sqlite3
import functools
from collections.abc import Callable
from typing import Any

from . import machine
from .seams import replace

CHECK_POSITION = 4
FACTORY_POSITION = 5

_connect: Callable[..., Any] = _sqlite3.connect


def _checked(method: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(method)
    def check_and_call(self: object, /, *args: object, **options: object) -> object:
        owner = getattr(getattr(self, "connection", self), "_thread", None)
        if owner not in (None, machine.current.ident):
            raise _sqlite3.ProgrammingError(
                "SQLite objects created in a thread can only be used in that same thread. "
                f"The object was created in thread id {owner} and this is thread id {machine.current.ident}."
            )
        return method(self, *args, **options)

    return check_and_call


def _with_checks(base: type, names: str) -> Any:  # noqa: ANN401
    methods = {name: _checked(getattr(base, name)) for name in names.split()}
    return type(base.__name__, (base,), {"__module__": "sqlite3", **methods})


Cursor = _with_checks(_sqlite3.Cursor, "execute executemany executescript close")
Connection = _with_checks(_sqlite3.Connection, "execute executemany executescript commit rollback close __enter__")
_plain_cursor = _sqlite3.Connection.cursor
Connection.cursor = _checked(lambda self, factory=Cursor: _plain_cursor(self, factory))


def connect(*args: object, **options: object) -> object:
    if len(args) <= FACTORY_POSITION:
        options.setdefault("factory", Connection)
    connection = _connect(*args, **options)
    is_checked = args[CHECK_POSITION] if len(args) > CHECK_POSITION else options.get("check_same_thread", True)
    if is_checked and isinstance(connection, Connection):
        connection._thread = machine.current.ident
    return connection


def install() -> None:
    replace(_sqlite3, connect=connect)
