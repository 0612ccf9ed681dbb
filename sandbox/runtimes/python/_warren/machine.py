"""Turns with the machine: effects go out, inputs come in, and every blocking call ends up here.

One thread runs at a time. When it blocks, another that can run takes over, and when none can, the
process gives up its turn.
"""

import errno
import math
import random
from collections import deque
from collections.abc import Callable
from json import JSONDecoder, JSONEncoder
from time import monotonic
from typing import Any, NoReturn

import _warren_host

from .errors import os_error

type Message = dict[str, Any]


class Thread:
    """What a thread that is not running waits for."""

    def __init__(self, ident: int) -> None:
        self.ident = ident
        self.is_ready: Callable[[], object] = _always
        self.deadline = math.inf
        # Even a timeout of zero lets the machine have a turn.
        self.since_turn = 0


def _always() -> bool:
    return True


launch: Message = {}
input_handlers: dict[str, Callable[[Message], None]] = {}
# Work that would interrupt the program on a real machine. It runs at the next blocking call.
interruptions: deque[Callable[[], object]] = deque()
# Callbacks, with the monotonic time at which each is due.
alarms: dict[Callable[[], object], float] = {}
before_waiting: list[Callable[[], None]] = []
turn = 0
main = current = Thread(0x7F000001)
threads = [main]
# Decides between threads. It is apart from `random`'s own, which a program may seed.
chance = random.Random()

# Reading the virtual clock moves it, so a choice between threads goes by the time at which the turn began.
_turn_began = 0.0
_encode = JSONEncoder().encode
_decode = JSONDecoder().decode


def read_mail() -> list[Message]:
    messages: list[Message] = _decode(_warren_host.take().decode())
    for message in messages:
        if "data" in message:
            message["data"] = _warren_host.take()
    return messages


def emit(effect: Message) -> None:
    _warren_host.emit(_encode(effect))


def ask(name: str, *args: object) -> Any:  # noqa: ANN401
    """Call one of the functions of requests.ts."""
    answer = _decode(_warren_host.ask(_encode([name, *args])).decode())
    if "error" in answer:
        raise os_error(getattr(errno, answer["error"]))
    return answer.get("result")


def end(code: int, error: Message | None = None, signal: str | None = None) -> NoReturn:
    details = {"error": error, "signal": signal}
    _warren_host.exit(_encode({"code": code & 0xFF} | {name: value for name, value in details.items() if value}))


def block(is_ready: Callable[[], object], timeout: float | None = None) -> bool:
    """Wait until `is_ready()`, and return False if the timeout passes first."""
    if not alarms and not interruptions and is_ready():
        return True
    deadline = math.inf if timeout is None else monotonic() + timeout
    first_turn = turn
    while True:
        _run_interruptions()
        if is_ready():
            return True
        seconds_left = math.inf if timeout is None else deadline - monotonic()
        if seconds_left < 1e-6 and turn != first_turn:
            return False
        if len(threads) == 1:
            _wait(min([seconds_left, *(due - monotonic() for due in alarms.values())]))
        else:
            _pass_on(is_ready, deadline, first_turn)


def give_way() -> None:
    """Let the machine and the other processes catch up."""
    _wait(0)
    _run_interruptions()


def offer_switch() -> None:
    """Let any thread that can run do so, as a call that releases the GIL does."""
    _pass_on(_always, math.inf, turn)


def end_slice() -> None:
    """Let the machine and the other threads have a go, in the middle of a computation."""
    _wait(0)
    offer_switch()
    _run_interruptions()


def next_to_run() -> Thread:
    """Wait until a thread can run. Sleepers wake in order, and among the others the seed decides."""
    while True:
        alarm = min(alarms.values(), default=math.inf)
        if interruptions or alarm - _turn_began < 1e-6:
            return main
        due = [thread for thread in threads if thread.deadline - _turn_began < 1e-6 and thread.since_turn != turn]
        if due:
            return min(due, key=lambda thread: thread.deadline)
        first = int(chance.random() * len(threads))
        for thread in threads[first:] + threads[:first]:
            if _can_run(thread):
                return thread
        _wait(min(alarm, *(thread.deadline for thread in threads)) - monotonic())


def _can_run(thread: Thread) -> object:
    try:
        return thread.is_ready()
    except Exception:
        return True  # It is raised again, in the thread that it belongs to.


def _pass_on(is_ready: Callable[[], object], deadline: float, since_turn: int) -> None:
    global current
    me = current
    # A finalizer may block in the middle of this, so what was awaited before is put back.
    before = me.is_ready, me.deadline, me.since_turn
    me.is_ready, me.deadline, me.since_turn = is_ready, deadline, since_turn
    current = next_to_run()
    if current is not me:
        _warren_host.switch_thread(me.ident, current.ident)
    me.is_ready, me.deadline, me.since_turn = before


def _run_interruptions() -> None:
    if current is not main:
        return
    for callback, due in list(alarms.items()):
        if due - monotonic() < 1e-6:
            del alarms[callback]
            interruptions.append(callback)
    while interruptions:
        interruptions.popleft()()


def _wait(seconds: float) -> None:
    global turn, _turn_began
    while before_waiting:
        before_waiting.pop()()
    # Whole milliseconds, rounded up, so that a wait never ends just short of its deadline.
    _warren_host.wait("null" if seconds == math.inf else str(math.ceil(max(seconds, 0) * 1000 - 0.0005)))
    turn += 1
    if current is not main or len(threads) > 1:
        _turn_began = monotonic()
    for message in read_mail():
        input_handlers[message["type"]](message)
