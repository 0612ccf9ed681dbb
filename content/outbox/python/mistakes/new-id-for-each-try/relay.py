import uuid

import pika

from databases import open_shop

db = open_shop()
connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.confirm_delivery()
channel.queue_declare(queue="orders", durable=True)

print("Watching the outbox. Press Ctrl+C to stop.")
while True:
    for position, message_id, body in db.execute("SELECT position, id, body FROM outbox ORDER BY position").fetchall():
        properties = pika.BasicProperties(message_id=str(uuid.uuid4()), delivery_mode=pika.DeliveryMode.Persistent)
        channel.basic_publish("", "orders", body, properties)
        with db:
            db.execute("DELETE FROM outbox WHERE position = ?", [position])
        print("Relayed", body)
    connection.sleep(1)
