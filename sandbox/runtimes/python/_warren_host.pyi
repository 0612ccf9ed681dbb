"""The interpreter's way out, which interpreter.ts implements. Text is JSON."""

from typing import NoReturn

def emit(effect: str, /) -> None: ...
def send(socket: int, data: bytes, /) -> None: ...
def wait(timeout_ms: str, /) -> None:
    """Give up the turn. Afterwards, `take` gives the inputs."""

def take() -> bytes:
    """Return the next piece of mail: first a list, then the bytes of each entry that has `data`."""

def ask(request: str, /) -> bytes:
    """Call one of the functions of requests.ts."""

def write_pipe(pipe: str, data: bytes, /) -> None: ...
def install_packages(names: str, /) -> None:
    """Fetch them and what they need into site-packages. The process keeps its turn."""

def need_library() -> None:
    """Fetch the standard library's archive, which is empty until then."""

def add_thread(ident: int, stack: bytearray, /) -> None: ...
def switch_thread(current: int, following: int, /) -> None:
    """Suspend the calling thread, until another switches back to it."""

def exit(ending: str, /) -> NoReturn: ...
def release_memory_reserve() -> None: ...
