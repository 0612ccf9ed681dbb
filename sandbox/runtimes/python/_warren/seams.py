"""Puts our functions in the place of built-in ones."""

from types import FunctionType, ModuleType


class _BuiltIn(staticmethod):  # type: ignore[type-arg]
    """Like a built-in function, it does not bind when a class holds it, and it is pickled by its name."""

    def __reduce__(self) -> str:
        return self.__qualname__


def replace(owner: object, **replacements: object) -> None:
    for name, value in replacements.items():
        if isinstance(owner, ModuleType) and isinstance(value, FunctionType):
            # A TypeError names the function.
            value.__qualname__, value.__module__ = name, owner.__name__
            setattr(owner, name, _BuiltIn(value))
        else:
            setattr(owner, name, value)
