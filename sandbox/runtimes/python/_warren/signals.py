"""Signals and sleeping. A handler runs at the program's next blocking call."""

import errno
import os
import signal
import sys
import time
from functools import partial
from typing import NoReturn

from . import endpoints, machine
from .errors import os_error
from .seams import replace
from .tracebacks import is_ours
from .unsupported import refuse

_BETWEEN_PROCESSES = {
    f"SIG{name}" for name in "HUP INT QUIT ABRT KILL USR1 SEGV USR2 PIPE ALRM TERM CHLD WINCH".split()
}
_set_handler_in_c = vars(signal)["_signal"].signal
_wakeup_descriptor = -1
_handled = 0
_alarm_interval = 0.0


def _die_of(number: int) -> NoReturn:
    name = signal.Signals(number).name
    machine.end(128 + number, signal=name if name in _BETWEEN_PROCESSES else None)


def raise_signal(number: int, /) -> None:
    global _handled
    handler = signal.getsignal(number)
    if handler == signal.SIG_IGN:
        return
    if not callable(handler):
        if number not in (signal.SIGCHLD, signal.SIGWINCH):
            _die_of(number)
        return
    _handled += 1
    # This is how asyncio hears of signals.
    if endpoint := endpoints.by_descriptor.get(_wakeup_descriptor):
        endpoint.write(bytes([number]))
    frame = sys._getframe()
    while is_ours(frame) and frame.f_back:
        frame = frame.f_back
    handler(int(number), frame)


def kill(pid: int, number: int, /) -> None:
    # A child in a session of its own leads a group, which its negated id names.
    pid = abs(pid) or os.getpid()
    if not machine.ask("has_process", pid):
        raise os_error(errno.ESRCH)
    if not number:
        return
    name = signal.Signals(number).name
    if pid == os.getpid() and machine.current is not machine.main:
        machine.interruptions.append(partial(raise_signal, number))
    elif pid == os.getpid():
        raise_signal(number)
    elif name in _BETWEEN_PROCESSES:
        machine.emit({"type": "kill", "pid": pid, "signal": name})
    else:
        refuse(f"the signal {name}", "Use SIGTERM or SIGUSR1.")


def _set_handler(number: int, handler: object, /) -> object:
    if machine.current is not machine.main:
        raise ValueError("signal only works in main thread of the main interpreter")
    return _set_handler_in_c(number, handler)


def set_wakeup_fd(descriptor: int, /, **_: bool) -> int:
    global _wakeup_descriptor
    previous, _wakeup_descriptor = _wakeup_descriptor, descriptor
    return previous


def pause() -> None:
    before = _handled
    machine.block(lambda: _handled > before)


def _ring_alarm() -> None:
    if _alarm_interval:
        machine.alarms[_ring_alarm] = time.monotonic() + _alarm_interval
    raise_signal(signal.SIGALRM)


def setitimer(_which: int, seconds: float, interval: float = 0.0, /) -> tuple[float, float]:
    global _alarm_interval
    now = time.monotonic()
    previous = (machine.alarms.pop(_ring_alarm, now) - now, _alarm_interval)
    _alarm_interval = interval
    if seconds:
        machine.alarms[_ring_alarm] = now + seconds
    return previous


def sleep(seconds: float, /) -> None:
    if not isinstance(seconds, float) and not hasattr(seconds, "__index__"):
        raise TypeError(f"'{type(seconds).__name__}' object cannot be interpreted as an integer or float")
    if seconds != seconds:
        raise ValueError("Invalid value NaN (not a number)")
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    machine.block(lambda: False, seconds)


def _receive(message: machine.Message) -> None:
    number = signal.Signals[message["signal"]]
    if not message.get("ifHandled") or callable(signal.getsignal(number)):
        machine.interruptions.append(partial(raise_signal, number))


def install() -> None:
    machine.input_handlers["signal"] = _receive
    replace(vars(signal)["_signal"], signal=_set_handler)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    replace(
        signal,
        raise_signal=raise_signal,
        set_wakeup_fd=set_wakeup_fd,
        pause=pause,
        setitimer=setitimer,
        alarm=lambda seconds: round(setitimer(0, seconds)[0]),
        siginterrupt=lambda _number, _flag: None,
    )
    replace(
        os,
        kill=kill,
        killpg=lambda group, number: kill(-group, number),
        getppid=lambda: machine.launch.get("parentPid", 0),
        getlogin=lambda: os.environ.get("USER", "student"),
        getpid=lambda: machine.launch.get("pid", 1),
        _exit=lambda code: machine.end(code),
        abort=lambda: _die_of(signal.SIGABRT),
    )
    # Only waiting takes time on the virtual clock, so a program's own share of it cannot be told apart.
    replace(time, sleep=sleep, process_time=time.monotonic, process_time_ns=time.monotonic_ns)
