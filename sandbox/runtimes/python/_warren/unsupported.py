"""Explains what the sandbox lacks, and tells the machine, so that a program is not marked wrong."""

import importlib
import sys
from typing import NoReturn

from . import machine
from .seams import replace

# Packages that a program about messaging may well import. Any other missing name counts as a typo.
WELL_KNOWN_PACKAGES = frozenset(
    """
    PIL aio_pika aiohttp aiormq amqp amqpstorm anyio attr attrs backoff boto3 bs4 celery click colorama
    cv2 dateutil decouple django dramatiq faker fastapi faststream flask gevent google httpx joblib
    jsonschema kafka keras kombu lightgbm loguru matplotlib msgpack numpy orjson pandas polars
    prometheus_client psutil psycopg psycopg2 pydantic pydantic_settings pymongo pymysql pytest pytz
    rabbitpy rbfly redis requests retry rich rstream schedule scipy simplejson six sklearn sqlalchemy
    structlog tabulate tenacity tensorflow termcolor tkinter toml torch tornado tqdm twisted typer tzdata
    typing_extensions ujson urllib3 uvicorn uvloop websockets xgboost yaml
    """.split()
)


class NotInSandboxError(RuntimeError):
    __module__ = "builtins"


def _explain(feature: str, advice: str) -> str:
    return f"Python in this sandbox cannot use {feature}, though it can on your own computer. {advice}"


def refuse(feature: str, advice: str) -> NoReturn:
    machine.emit({"type": "unsupported", "feature": feature})
    raise NotInSandboxError(_explain(feature, advice))


def report_missing_package(error: BaseException, source: machine.Message) -> None:
    """Explain an uncaught error if it comes from a real package that is not bundled."""
    package = error.name if isinstance(error, ModuleNotFoundError) else None
    if type(error).__name__ == "ZoneInfoNotFoundError":
        package = "tzdata"
    if package in WELL_KNOWN_PACKAGES or package in sys.stdlib_module_names:
        feature = f"the {package} package"
        machine.emit({"type": "unsupported", "feature": feature, **source})
        advice = "`pip list` shows the packages that it has."
        print(f"\n{_explain(feature, advice)}", file=sys.stderr)


def install() -> None:
    # Pyodide's own would reach for JavaScript. False is what a computer without a browser answers.
    replace(importlib.import_module("webbrowser"), open=lambda *_args, **_options: False)
