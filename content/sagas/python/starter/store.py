import json
from pathlib import Path

FOLDER = Path("orders")


def load(order_id):
    path = FOLDER / f"{order_id}.json"
    return json.loads(path.read_text()) if path.exists() else {"state": "new"}


def save(order_id, order):
    """Stores all its fields or none, as a database transaction does."""
    FOLDER.mkdir(exist_ok=True)
    draft = FOLDER / f"{order_id}.tmp"
    draft.write_text(json.dumps(order) + "\n")
    draft.replace(FOLDER / f"{order_id}.json")
