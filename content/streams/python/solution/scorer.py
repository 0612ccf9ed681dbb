import json
import sys

import pika

from bookmarks import load, save
from fraud import judge

model = sys.argv[1]

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()


def on_payment(channel, method, properties, body):
    payment = json.loads(body)
    offset = properties.headers["x-stream-offset"]
    print(offset, payment["customer"], judge(model, payment))
    save(model, offset)
    channel.basic_ack(method.delivery_tag)


last = load(model)
start = "first" if last is None else last + 1

channel.basic_qos(prefetch_count=100)
channel.basic_consume(queue="payments", on_message_callback=on_payment, arguments={"x-stream-offset": start})
print("Waiting for payments. Press Ctrl+C to stop.")
channel.start_consuming()
