import time
from collections import Counter

tries: Counter[str] = Counter()


class DatabaseBusy(Exception):
    """Nothing was recorded, and a later try may work."""


def record(event: str) -> None:
    """Adds a line to history.txt. Takes a second for each "." in the event, and fails once for each "!"."""
    tries[event] += 1
    if tries[event] <= event.count("!"):
        raise DatabaseBusy(event)
    del tries[event]
    time.sleep(event.count("."))
    with open("history.txt", "a") as history:
        history.write(event + "\n")
