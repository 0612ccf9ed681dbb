"""Does what `python` does with its arguments."""

import builtins
import code
import getopt
import linecache
import os
import runpy
import sys
import warnings
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import NoReturn

from . import packages, stdio
from .seams import replace

USAGE = "usage: python [option] ... [-c cmd | -m mod | file | -] [arg] ..."
HELP = f"""{USAGE}
Options:
-c cmd : program passed in as string (terminates option list)
-m mod : run library module as a script (terminates option list)
-i     : inspect interactively after running script
-O     : remove assert statements from the script
-u     : force the stdout and stderr streams to be unbuffered
-V     : print the Python version number and exit (also --version)
-W arg : warning control"""
SHORT_OPTIONS = "bBc:dEhiIm:OPqsSuvVW:X:"

# Modules that Python itself has loaded before a program starts, which no file can shadow.
startup_modules: set[str] = set()


def _fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)


def _parse(args: list[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """Split the options from the rest. Whatever follows `-c cmd` or `-m mod` is the program's."""
    for end in range(len(args) + 1):
        try:
            options, rest = getopt.getopt(args[:end], SHORT_OPTIONS, ["version", "help"])
        except getopt.GetoptError as error:
            lacks_value = f"{error.opt}:" in SHORT_OPTIONS
            if lacks_value and end < len(args):
                continue
            name = f"-{error.opt}" if len(error.opt) == 1 else f"--{error.opt}"
            cause = f"Argument expected for the {name} option" if lacks_value else f"Unknown option: {name}"
            _fail(f"{cause}\n{USAGE}\nTry `python -h' for more information.")
        if rest or (options and options[-1][0] in ("-c", "-m")):
            break
    return options, rest + args[end:]


def _search_first(folder: str | None) -> None:
    """Put a folder at the head of the import path, where its files shadow preloaded modules too."""
    extra = [os.path.abspath(path) for path in os.environ.get("PYTHONPATH", "").split(":") if path]
    sys.path[:0] = extra
    if folder is None:
        return
    sys.path.insert(0, folder)
    shadowing = {
        name.removesuffix(".py")
        for name in os.listdir(folder or ".")
        if name.endswith(".py") or os.path.isfile(os.path.join(folder, name, "__init__.py"))
    }
    packages.forget_modules((shadowing & sys.modules.keys()) - startup_modules - set(sys.builtin_module_names))


def _run_file(name: str, namespace: dict[str, object], optimize: int) -> None:
    path = os.path.abspath(name)
    if script := packages.console_script(path):
        _search_first(None)
        _execute(script, path, namespace, optimize)
        return
    if os.path.isdir(path):
        _search_first(path)
        vars(runpy)["_run_module_as_main"]("__main__", alter_argv=False)
        return
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        _fail(f"python: can't open file {path!r}: [Errno {error.errno}] {error.strerror}")
    _search_first(os.path.dirname(path))
    namespace.update(__file__=path, __cached__=None, __loader__=SourceFileLoader("__main__", path))
    exec(compile(source, path, "exec", dont_inherit=True, optimize=optimize), namespace)


def _run_text(source: str, name: str, namespace: dict[str, object], optimize: int) -> None:
    _search_first("")
    _execute(source, name, namespace, optimize)


def _execute(source: str, name: str, namespace: dict[str, object], optimize: int) -> None:
    program = compile(source, name, "exec", dont_inherit=True, optimize=optimize)
    vars(linecache)["_register_code"](program, source, name)
    exec(program, namespace)


def run(args: list[str]) -> None:
    pairs, rest = _parse(args)
    options = dict(pairs)
    stdio.configure(unbuffered="-u" in options or bool(os.environ.get("PYTHONUNBUFFERED")))
    vars(warnings)["_processoptions"]([value for name, value in pairs if name == "-W"])
    replace(sys, orig_argv=["python", *args])
    main = sys.modules["__main__"] = ModuleType("__main__")
    namespace = vars(main)
    namespace["__builtins__"] = builtins
    optimize = int("-O" in options)
    banner = ""

    if options.keys() & {"-h", "--help"}:
        print(HELP)
    elif options.keys() & {"-V", "--version"}:
        print("Python", sys.version.split()[0])
    elif "-c" in options:
        sys.argv[:] = ["-c", *rest]
        _run_text(options["-c"], "<string>", namespace, optimize)
    elif "-m" in options:
        sys.argv[:] = ["-m", *rest]
        _search_first(os.getcwd())
        vars(runpy)["_run_module_as_main"](options["-m"])
    elif rest and rest[0] != "-":
        sys.argv[:] = rest
        _run_file(rest[0], namespace, optimize)
    elif sys.stdin.isatty() or "-i" in options:
        _search_first("")
        options["-i"] = ""
        banner = f'Python {sys.version.split()[0]}\nType "exit()" or press Ctrl+D to leave.'
    else:
        sys.argv[:] = rest or [""]
        _run_text(sys.stdin.read(), "<stdin>", namespace, optimize)

    if "-i" in options:
        code.interact(banner, local=namespace, exitmsg="")
