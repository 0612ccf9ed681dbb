"""Reports uncaught errors as CPython does, with none of this package's frames."""

import sys
import traceback
from collections.abc import Iterable
from types import FrameType

from . import machine
from .seams import replace
from .unsupported import report_missing_package

PROJECT_PREFIX = "/home/student/lab/"


def _is_learners(path: str) -> bool:
    return path.startswith("/") and not path.startswith(("/usr/lib/", "/usr/bin/", "/boot/"))


def is_ours(frame: FrameType) -> bool:
    return frame.f_globals.get("__package__") == __package__


def _source_of(error: BaseException) -> machine.Message:
    """Return the `source` field for the traceback's last line that is the learner's own."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        path = frame.f_code.co_filename
        if _is_learners(path) and line:
            return {"source": {"file": path.removeprefix(PROJECT_PREFIX), "line": line}}
    return {}


def describe(error: BaseException) -> machine.Message:
    """Return the machine's `ProgramError`."""
    kind = type(error)
    prefix = "" if kind.__module__ in ("builtins", "__main__") else f"{kind.__module__}."
    source = _source_of(error)
    try:
        message = str(error)
    except Exception:
        message = "<exception str() failed>"
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        message = str(error.msg)
        if _is_learners(error.filename):
            file = error.filename.removeprefix(PROJECT_PREFIX)
            source = {"source": {"file": file, "line": error.lineno}}
    return {"name": prefix + kind.__qualname__, "message": message[:2000], **source}


def report(error: BaseException) -> machine.Message:
    """Print an uncaught error, and return its description."""
    start = error.__traceback__
    while start and is_ours(start.tb_frame):
        start = start.tb_next
    error.__traceback__ = start
    try:
        sys.excepthook(type(error), error, start)
    except Exception as failure:
        print("Error in sys.excepthook:", file=sys.stderr)
        failure.__context__ = None
        sys.__excepthook__(type(failure), failure, failure.__traceback__)
        print("\nOriginal exception was:", file=sys.stderr)
        sys.__excepthook__(type(error), error, start)

    description = describe(error)
    report_missing_package(error, {key: description[key] for key in description.keys() & {"source"}})
    if isinstance(error, MemoryError):
        limit = machine.launch["memoryLimit"]
        print(f"\nA Python program may use {limit} of memory in this sandbox.", file=sys.stderr)
    return description


def install() -> None:
    # Every traceback and stack that Python prints is gathered by this one method.
    extract = vars(traceback.StackSummary)["_extract_from_extended_frame_gen"].__func__

    def extract_theirs(cls: object, /, frames: Iterable[tuple[FrameType, object]], **options: object) -> object:
        return extract(cls, (entry for entry in frames if not is_ours(entry[0])), **options)

    replace(traceback.StackSummary, _extract_from_extended_frame_gen=classmethod(extract_theirs))
