"""Stands in for a renderer and a mail server."""

import time
from pathlib import Path


def render_scene(scene, seconds):
    time.sleep(seconds)
    return f"{scene}.mp4"


def send_mail(address):
    if "@" not in address:
        raise ValueError(f"{address} is not an address")
    if Path("mail-is-down").exists():
        raise ConnectionError("The mail server does not answer")
    return f"Mailed {address}"
