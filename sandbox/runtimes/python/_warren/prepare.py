"""Makes the interpreter that the snapshot holds."""

import gc
import importlib
import os
import sys

from . import packages

# Modules copy what they import, so each seam is replaced before its users load.
SEAMS = """
    system threads errors signals stdio network tracebacks files pipes processes fork packages unsupported
    key_derivation sqlite_threads dbm tls
""".split()

# Loading a module takes longer than a whole short program, so the usual ones are loaded once. Each is also in the
# first download and in every worker's memory. Large ones come first, and the rest fill the gaps of their compiling.
PRELOADED = """
    argparse pika
    _strptime _suggestions ast asyncio base64 collections concurrent.futures.thread contextlib copy csv
    dataclasses datetime decimal dotenv encodings.ascii encodings.idna encodings.latin_1 encodings.utf_8_sig
    enum functools getpass glob hashlib hmac itertools json logging math pathlib
    pika.adapters.asyncio_connection pika.exchange_type pkgutil platform pprint queue random
    secrets sqlite3 string textwrap tokenize typing unicodedata uuid
""".split()


def _warm_caches() -> None:
    import platform
    import traceback

    platform.python_version()
    # Reads the library's source once, which fills the zip importer's and the tokenizer's caches.
    try:
        importlib.import_module("json").loads("")
    except ValueError:
        traceback.format_exc()


def prepare(startup_modules: set[str]) -> None:
    for name in SEAMS:
        importlib.import_module(f"_warren.{name}").install()
    for name in (*PRELOADED, "_warren.program"):
        importlib.import_module(name)
    importlib.import_module("_warren.command_line").startup_modules.update(startup_modules)
    _warm_caches()

    sys.path[:] = [packages.STDLIB, packages.SITE_PACKAGES, packages.BUILT_IN_FOLDER]
    os.environ.clear()
    gc.collect()
    gc.freeze()
