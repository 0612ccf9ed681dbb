"""Ends a thread's time slice in the learner's code, at the loops and calls where CPython would.

A slice is counted in steps and not timed, so that one seed gives one run. Nothing is counted while
there is only one thread.
"""

import dis
import functools
import sys
from types import CodeType

from . import machine

# The one that is left when debuggers, coverage tools and profilers have theirs.
TOOL = 4
# About CPython's five milliseconds.
SLICE_STEPS = (5_000, 40_000)
# A loop that only waits for another thread gains nothing from a long slice.
WAITING_STEPS = (20, 200)
NOT_THE_LEARNERS = ("/usr/lib/", "/usr/bin/", "/boot/", "<frozen ")

_steps_left = 0


@functools.cache
def _only_waits(code: CodeType, start: int, end: int) -> bool:
    body = [step.opname for step in dis.get_instructions(code) if start <= step.offset <= end]
    return bool(body) and not any(name.startswith("STORE_") for name in body)


def _step(code: CodeType, offset: int, target: int | None = None) -> object:
    global _steps_left
    if code.co_filename.startswith(NOT_THE_LEARNERS) or (target is not None and target > offset):
        return sys.monitoring.DISABLE
    _steps_left -= 1
    if _steps_left < 0:
        waits = target is not None and _only_waits(code, target, offset)
        _steps_left = machine.chance.randint(*(WAITING_STEPS if waits else SLICE_STEPS))
        machine.end_slice()
    return None


def start() -> None:
    global _steps_left
    _steps_left = machine.chance.randint(*SLICE_STEPS)
    sys.monitoring.set_events(TOOL, sys.monitoring.events.JUMP | sys.monitoring.events.PY_START)


def stop() -> None:
    sys.monitoring.set_events(TOOL, 0)


def install() -> None:
    sys.monitoring.use_tool_id(TOOL, "threads")
    for event in (sys.monitoring.events.JUMP, sys.monitoring.events.PY_START):
        sys.monitoring.register_callback(TOOL, event, _step)
