"""Plays one night's traffic: drill.py [NIGHT] [SECONDS]. Reading on will spoil the surprise."""

import json
import random
import sys

import pika

from photos import PERSISTENT, declare

PAGES = [
    "The worker crashed after an hour of its best night ever, and has just been restarted.",
    "Customers say that uploads hang.",
    "A customer says that one photo never appeared.",
    "Customers say that photos take longer and longer to appear.",
]

night = int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(1000)
seconds = int(sys.argv[2]) if len(sys.argv) > 2 else 90
fault = night % len(PAGES)
print(f"Night {night}. {PAGES[fault]}")

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.confirm_delivery()
declare(channel)

if fault == 1:
    channel.queue_declare(queue=f"debug.{night}", durable=True)
    channel.queue_bind(queue=f"debug.{night}", exchange="uploads")
    for _ in range(300):
        channel.basic_publish("", f"debug.{night}", "." * 10_000, PERSISTENT)

pause = 0.5 if fault == 3 else 2
for number in range(1, int(seconds / pause) + 1):
    body = json.dumps({"id": f"photo-{night}-{number}", "share": fault == 0})
    if fault == 2 and number == 2:
        body = body[:-9]
    channel.basic_publish("uploads", "", body, PERSISTENT)
    connection.sleep(pause)
print("The night is over.")
connection.close()
