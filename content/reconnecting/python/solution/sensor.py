import sys

import pika

from link import keep_connected

PERSISTENT = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)

pending = sys.argv[1:]


def report(connection):
    channel = connection.channel()
    channel.queue_declare(queue="readings", durable=True)
    channel.confirm_delivery()
    while pending:
        reading = pending[0]
        channel.basic_publish(exchange="", routing_key="readings", body=reading, properties=PERSISTENT)
        pending.pop(0)
        print("Sent", reading)
        connection.sleep(1)


keep_connected(report)
