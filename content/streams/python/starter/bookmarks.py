from pathlib import Path


def load(name: str) -> int | None:
    """The number last saved under this name, or None."""
    path = Path(f"bookmark-{name}.txt")
    return int(path.read_text()) if path.exists() else None


def save(name: str, offset: int) -> None:
    """A crash leaves either the old number or the new one."""
    draft = Path(f"bookmark-{name}.tmp")
    draft.write_text(f"{offset}\n")
    draft.replace(f"bookmark-{name}.txt")
