import os
import sys

import pika

from databases import open_shop

db = open_shop()
connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.queue_declare(queue="orders", durable=True)

print("Watching the outbox. Press Ctrl+C to stop.")
while True:
    for position, message_id, body in db.execute("SELECT position, id, body FROM outbox ORDER BY position").fetchall():
        properties = pika.BasicProperties()
        channel.basic_publish("", "orders", body, properties)
        if os.environ.get("CRASH"):
            connection.sleep(0.5)
            sys.exit("Crashed after the publish.")
        with db:
            db.execute("DELETE FROM outbox WHERE position = ?", [position])
        print("Relayed", body)
    connection.sleep(1)
