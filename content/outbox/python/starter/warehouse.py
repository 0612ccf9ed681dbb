import json

import pika

from databases import open_warehouse

db = open_warehouse()


def on_order(channel, method, properties, body):
    item = json.loads(body)["item"]
    with db:
        db.execute("INSERT INTO parcels (item) VALUES (?)", [item])
    print("Handled", item)
    channel.basic_ack(method.delivery_tag)


connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.queue_declare(queue="orders", durable=True)
channel.basic_consume(queue="orders", on_message_callback=on_order)
print("Waiting for orders. Press Ctrl+C to stop.")
channel.start_consuming()
