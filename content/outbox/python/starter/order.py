import json
import sys
import uuid

import pika

from databases import open_shop

item = sys.argv[1]
message_id = str(uuid.uuid4())
body = json.dumps({"item": item})

db = open_shop()
with db:
    db.execute("INSERT INTO orders (item) VALUES (?)", [item])

# Tell the warehouse.
connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.queue_declare(queue="orders", durable=True)
properties = pika.BasicProperties(message_id=message_id, delivery_mode=pika.DeliveryMode.Persistent)
channel.basic_publish("", "orders", body, properties)
connection.close()

print("Ordered", item)
