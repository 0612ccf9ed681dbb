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

# Compiling a module takes far longer than a whole short program, so the usual ones are loaded once.
PRELOADED = """
    _strptime _suggestions argparse ast asyncio base64 collections concurrent.futures.thread
    configparser contextlib copy csv dataclasses datetime decimal dotenv encodings.ascii
    encodings.idna encodings.latin_1 encodings.utf_8_sig enum functools getpass glob gzip hashlib
    hmac http.client http.server itertools json logging.config logging.handlers math pathlib pickle
    pika pika.adapters.asyncio_connection pika.exchange_type pkgutil platform pprint queue random
    sched secrets shutil sqlite3 string tempfile textwrap tokenize typing unicodedata urllib.request uuid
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
