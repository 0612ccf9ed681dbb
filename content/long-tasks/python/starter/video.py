import time


class BrokenVideo(Exception):
    """No later try will do better."""


def convert(video: str) -> None:
    """Waits for the converter. "intro:8" takes 8 seconds, and a name that starts with "broken" then fails."""
    print(f"Converting {video}")
    time.sleep(int(video.split(":")[1]))
    if video.startswith("broken"):
        raise BrokenVideo(video)
