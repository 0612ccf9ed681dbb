"""A fork server's children are new interpreters that import the main module, and so are those that are spawned."""

from multiprocessing.popen_spawn_posix import Popen

__all__ = ["Popen"]
