import json
from pathlib import Path


def judge(model: str, payment: dict) -> str:
    """What the model in the file MODEL.json makes of a payment."""
    limit = json.loads(Path(f"{model}.json").read_text())["limit"]
    return "suspect" if payment["amount"] > limit else "fine"
