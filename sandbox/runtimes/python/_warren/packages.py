"""The host's packages. Each is fetched when a program first imports it, and from then on is files like any other."""

import functools
import importlib
import json
import marshal
import sys
import zipimport
from collections.abc import Iterable
from contextlib import suppress
from importlib.machinery import PathFinder
from types import CodeType
from typing import Any

import _warren_host

from . import machine
from .seams import replace

STDLIB = "/usr/lib/python3.14"
SITE_PACKAGES = "/usr/lib/python3/site-packages"
BUILT_IN_FOLDER = "/usr/lib/python3/dist-packages"
# Those that the snapshot holds, with their modules.
BUILT_IN = {"pika": "pika", "python-dotenv": "dotenv"}
COMMAND_FOLDER = "/usr/local/bin/"
PYC_HEADER_BYTES = 16

installed: dict[str, machine.Message] = {}
fetched: set[str] = set()
_by_module: dict[str, list[str]] = {}


def fetch(*names: str) -> None:
    if wanted := [name for name in names if name not in fetched]:
        _warren_host.install_packages(json.dumps(wanted))
        fetched.update(wanted)


class Fetcher:
    """Finds nothing itself, but sees to it that the path finder can."""

    @staticmethod
    def find_spec(name: str, _path: object = None, _target: object = None) -> None:
        if name in _by_module:
            fetch(*_by_module[name])


def forget_modules(names: Iterable[str]) -> None:
    """Drop preloaded modules, with all that is in them."""
    if forgotten := set(names):
        for name in [name for name in sys.modules if name.partition(".")[0] in forgotten]:
            del sys.modules[name]


def begin() -> None:
    for package in machine.launch["packages"]:
        if installed.setdefault(package["name"], package) is package and "bundle" in package:
            for module in package.get("modules", [package["name"]]):
                _by_module.setdefault(module, []).append(package["name"])
    absent = {module for name, module in BUILT_IN.items() if name not in installed}
    forget_modules(absent | (_by_module.keys() & BUILT_IN.values()))
    if absent and (finder := sys.path_importer_cache[BUILT_IN_FOLDER]):
        find = finder.find_spec
        replace(finder, find_spec=lambda name, target=None: None if name in absent else find(name, target))


def console_script(path: str) -> str | None:
    """Return the source that pip would have written to `path`."""
    for package in installed.values() if path.startswith(COMMAND_FOLDER) else ():
        if target := package.get("commands", {}).get(path.removeprefix(COMMAND_FOLDER)):
            module, _, function = (part.strip() for part in target.partition("[")[0].partition(":"))
            return f"import sys\nfrom {module} import {function.partition('.')[0]}\nsys.exit({function}())\n"
    return None


_zipped: dict[str, Any] = dict(vars(zipimport))


def _read_zipped(archive: str, entry: object) -> object:
    if archive == STDLIB:
        _warren_host.need_library()
    return _zipped["_get_data"](archive, entry)


# The zip importer loads a module once to learn its file name, and again to run it.
@functools.lru_cache(maxsize=1)
def _load_zipped(importer: zipimport.zipimporter, name: str) -> tuple[CodeType, bool, str]:
    """Take a module of the standard library ready-made, if a package has brought the bytecode along."""
    if fetched and importer.archive == STDLIB:
        is_package = importer.is_package(name)
        file = importer.prefix + name.rpartition(".")[2] + ("/__init__.py" if is_package else ".py")
        with suppress(FileNotFoundError), open(f"{SITE_PACKAGES}/__pycache__/stdlib/{file}c", "rb") as compiled:
            return marshal.loads(compiled.read()[PYC_HEADER_BYTES:]), is_package, f"{STDLIB}/{file}"
    code, is_package, path = _zipped["_get_module_code"](importer, name)
    return code, is_package, path.removesuffix("c") if importer.archive == STDLIB else path


_forget_listing = zipimport.zipimporter.invalidate_caches


def _invalidate(importer: zipimport.zipimporter) -> None:
    """Our own archives never change."""
    if importer.archive not in (STDLIB, BUILT_IN_FOLDER):
        _forget_listing(importer)


def install() -> None:
    replace(zipimport, _get_data=_read_zipped, _get_module_code=_load_zipped)
    replace(zipimport.zipimporter, invalidate_caches=_invalidate)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), Fetcher)
    replace(
        PathFinder,
        find_distributions=staticmethod(
            lambda *args, **options: importlib.import_module("_warren_distributions").find(*args, **options)
        ),
    )
