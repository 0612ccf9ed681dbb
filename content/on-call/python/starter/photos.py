import json
import time

import pika

PERSISTENT = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)


def declare(channel):
    for exchange, queue in (("uploads", "photos"), ("parking", "photos.parked")):
        channel.exchange_declare(exchange=exchange, exchange_type="fanout", durable=True)
        channel.queue_declare(queue=queue, durable=True)
        channel.queue_bind(queue=queue, exchange=exchange)
    channel.queue_declare(queue="shares", durable=True)


def resize(body):
    """Takes a second, and gives the photo. Raises ValueError if it is damaged."""
    time.sleep(1)
    return json.loads(body)
