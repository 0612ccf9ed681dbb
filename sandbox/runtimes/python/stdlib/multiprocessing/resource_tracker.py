"""Python's own starts a process to clean up semaphores. The machine does that, and a process is costly here."""

from types import SimpleNamespace

_resource_tracker = SimpleNamespace()


def ensure_running() -> None: ...
def register(_name: str, _kind: str) -> None: ...
def unregister(_name: str, _kind: str) -> None: ...


def getfd() -> int:
    """Return a descriptor that every child has anyway."""
    return 2
