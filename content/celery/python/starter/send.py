"""send.py render SCENE SECONDS, or send.py notify ADDRESS. With --wait at the end, it prints the result."""

import sys

from tasks import notify, render

if sys.argv[1] == "render":
    result = render.delay(sys.argv[2], int(sys.argv[3]))
else:
    result = notify.delay(sys.argv[2])
print("Sent", result.id)

if sys.argv[-1] == "--wait":
    print("Result:", result.get(timeout=60))
