"""For an image of an older Python: puts back what has been removed since, and what its packages still use."""

import ast
import asyncio
import collections.abc
import configparser
import functools
import importlib.util
import inspect
import pkgutil
import sys
import threading
from collections.abc import Callable
from email.message import Message
from importlib.machinery import ModuleSpec
from types import ModuleType

from _warren.seams import replace

_running_or_set_loop = asyncio.get_event_loop


def _get_event_loop() -> asyncio.AbstractEventLoop:
    try:
        return _running_or_set_loop()
    except RuntimeError:
        if threading.current_thread() is not threading.main_thread():
            raise
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    return loop


def _constant_node(name: str, *kinds: type) -> type:
    """Such as `ast.Str`, which makes and matches an `ast.Constant` of one kind."""

    class Kind(type):
        def __call__(cls, value: object = ..., **fields: object) -> object:
            make: Callable[..., object] = ast.Constant
            return make(fields.pop("s", fields.pop("n", value)), **fields)

        def __instancecheck__(cls, node: object) -> bool:
            return isinstance(node, ast.Constant) and type(node.value) in kinds

    return Kind(name, (), {})


def _get_loader(module: ModuleType | str) -> object:
    found = sys.modules.get(module) if isinstance(module, str) else module
    spec: ModuleSpec | None = importlib.util.find_spec(str(module)) if found is None else found.__spec__
    return getattr(found, "__loader__", None) or (spec and spec.loader)


def _before_3_14() -> None:
    for module in (asyncio, asyncio.events):
        replace(module, get_event_loop=_get_event_loop)
    kinds: dict[str, tuple[type, ...]] = {
        "Str": (str,),
        "Bytes": (bytes,),
        "Num": (int, float, complex),
        "NameConstant": (bool, type(None)),
        "Ellipsis": (type(...),),
    }
    replace(ast, **{name: _constant_node(name, *types) for name, types in kinds.items()})
    value = property(lambda node: node.value)
    replace(ast.Constant, s=value, n=value)
    replace(pkgutil, get_loader=_get_loader, find_loader=_get_loader)


def _parse_header(line: str) -> tuple[str, dict[str, str]]:
    message = Message()
    message["content-type"] = line
    (main, _), *parameters = message.get_params() or [("", "")]
    return main, dict(parameters)


def _before_3_13() -> None:
    replace(sys.modules.setdefault("cgi", ModuleType("cgi")), parse_header=_parse_header)


def _before_3_12() -> None:
    replace(configparser, SafeConfigParser=configparser.ConfigParser)
    replace(pkgutil, ImpImporter=type("ImpImporter", (), {}))


def _before_3_11() -> None:
    spec = collections.namedtuple("spec", "args varargs keywords defaults")
    replace(inspect, getargspec=lambda function: spec(*inspect.getfullargspec(function)[:4]))


def _without_loop(function: Callable[..., object]) -> Callable[..., object]:
    @functools.wraps(function)
    def call(*args: object, loop: object = None, **options: object) -> object:
        return function(*args, **options)

    return inspect.markcoroutinefunction(call) if inspect.iscoroutinefunction(function) else call


def _before_3_10() -> None:
    replace(collections, **{name: getattr(collections.abc, name) for name in collections.abc.__all__})
    for name in "as_completed gather open_connection shield sleep start_server wait wait_for".split():
        setattr(asyncio, name, _without_loop(getattr(asyncio, name)))
    for name in "BoundedSemaphore Condition Event Lock Queue Semaphore".split():
        kind = getattr(asyncio, name)
        replace(kind, __init__=_without_loop(kind.__init__))


REMOVED_IN = {14: _before_3_14, 13: _before_3_13, 12: _before_3_12, 11: _before_3_11, 10: _before_3_10}


def restore(minor: int) -> None:
    for removed_in, put_back in REMOVED_IN.items():
        if minor < removed_in:
            put_back()
