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
    print(payment["customer"], judge(model, payment))
    channel.basic_ack(method.delivery_tag)


channel.basic_qos(prefetch_count=100)
channel.basic_consume(queue="payments", on_message_callback=on_payment)
print("Waiting for payments. Press Ctrl+C to stop.")
channel.start_consuming()
