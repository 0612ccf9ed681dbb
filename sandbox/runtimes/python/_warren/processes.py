"""Starts programs and waits for them. The real `subprocess` and `multiprocessing` are built on this."""

import _posixsubprocess
import errno
import os
import signal
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NoReturn

from . import inheritance, machine, signals
from .endpoints import by_descriptor, close_descriptor, inheritable
from .errors import os_error
from .seams import replace
from .unsupported import refuse

type Word = str | bytes | os.PathLike[str]

# The status of each child that has not been waited for, which is None while it runs.
children: dict[int, int | None] = {}
# The error number of each start that the machine has answered.
_answers: dict[int, int] = {}
_polled_in_turn = -1


def describe(pid: int, **fields: object) -> machine.Message:
    """Return the machine's `Spawn`."""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), "inherit")
    return {
        "type": "spawn",
        "pid": pid,
        "command": [],
        "env": dict(os.environ),
        "cwd": os.getcwd(),
        **streams,
        **fields,
    }


def await_start(pid: int, name: str | None = None) -> None:
    children[pid] = None
    machine.block(lambda: pid in _answers)
    if number := _answers.pop(pid):
        del children[pid]
        raise OSError(number, os.strerror(number), name)


def start(
    command: Sequence[Word],
    *,
    env: Mapping[str, str] = os.environ,
    cwd: Word = ".",
    streams: Sequence[int] = (0, 1, 2),
    keep: Iterable[int] = inheritable,
    detached: bool = False,
) -> int:
    words, folder = [os.fsdecode(word) for word in command], os.fsdecode(cwd)
    if not os.path.isdir(folder):
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT), cwd)
    pid: int = machine.ask("next_child_pid")
    after_spawn: list[Callable[[], None]] = []
    stream = partial(inheritance.child_stream, after_spawn=after_spawn)
    stdin, stdout, stderr = streams
    fields = {
        "stdin": stream(stdin, is_input=True),
        "stdout": stream(stdout, is_input=False),
        "stderr": "stdout" if stderr == stdout else stream(stderr, is_input=False),
        "env": {**env, **inheritance.pass_on(keep, pid)},
    }
    machine.emit(describe(pid, command=words, cwd=os.path.abspath(folder), detached=detached, **fields))
    for step in after_spawn:
        step()
    await_start(pid, words[0])
    return pid


def fork_exec(
    args: Sequence[Word],
    executables: Sequence[bytes],
    close_fds: bool,
    pass_fds: Sequence[int],
    cwd: Word | None,
    env: Sequence[bytes] | None,
    *rest: int,
) -> int:
    stdin, _, _, stdout, _, stderr, _, error_pipe, _, new_session, group, *_, before_exec = rest
    if before_exec and before_exec not in (os.setsid, os.setpgrp):  # type: ignore[comparison-overlap]
        refuse("preexec_fn", "Use start_new_session, cwd or env.")
    # Several are the places in PATH, which the machine searches itself.
    program = executables[0] if len(executables) == 1 else os.path.basename(executables[0])
    return start(
        [program, *args[1:]],
        env=os.environ if env is None else dict(os.fsdecode(entry).split("=", 1) for entry in env),
        cwd=cwd or ".",
        streams=[own if given == -1 else given for own, given in enumerate((stdin, stdout, stderr))],
        keep={*pass_fds, *(() if close_fds else inheritable)} - {error_pipe},
        detached=bool(new_session or before_exec or group == 0),
    )


def waitpid(pid: int, options: int, /) -> tuple[int, int]:
    global _polled_in_turn

    def candidates() -> list[int]:
        return [child for child in children if pid in (child, -1, 0)]

    def ended() -> list[int]:
        return [child for child in candidates() if children[child] is not None]

    if not options & os.WNOHANG:
        machine.block(lambda: ended() or not candidates())
    elif _polled_in_turn == machine.turn and candidates():
        # Nothing changes during a turn, so a program that asks again must give its turn up.
        machine.block(ended, 0)
    _polled_in_turn = machine.turn
    if not candidates():
        raise os_error(errno.ECHILD)
    return next(((child, children.pop(child) or 0) for child in ended()), (0, 0))


def system(command: Word) -> int:
    return waitpid(start(["sh", "-c", command]), 0)[1]


def execve(path: Word, argv: Sequence[Word], env: Mapping[str, str] = os.environ) -> NoReturn:
    """Run the program as a child, of which this process is then only the shell."""
    pid = start([path, *argv[1:]], env=env)
    machine.threads[:] = [machine.current]
    machine.main = machine.current
    for descriptor in [each for each in by_descriptor if each > 2]:
        close_descriptor(descriptor)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda number, _frame: os.kill(pid, number))
    code = os.waitstatus_to_exitcode(waitpid(pid, 0)[1])
    machine.end(128 - code if code < 0 else code)


def _receive(message: machine.Message) -> None:
    pid = message["pid"]
    if message["type"] != "child-exit":
        _answers[pid] = getattr(errno, message["code"]) if "code" in message else 0
    elif pid in children:
        children[pid] = signal.Signals[message["signal"]] if "signal" in message else message["code"] << 8
        machine.interruptions.append(partial(signals.raise_signal, signal.SIGCHLD))


def install() -> None:
    machine.input_handlers.update(dict.fromkeys(("spawned", "spawn-error", "child-exit"), _receive))
    replace(_posixsubprocess, fork_exec=fork_exec)
    replace(
        os,
        waitpid=waitpid,
        wait=lambda: waitpid(-1, 0),
        system=system,
        execv=lambda path, argv: execve(path, argv),
        execve=execve,
        setsid=lambda: None,
        setpgrp=lambda: None,
        getpgid=lambda pid: pid or os.getpid(),
    )
    # asyncio would wait with it.
    del os.waitid
