import sys

import pika

from tracking import DatabaseBusy, record

queue = sys.argv[1]

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()


def on_event(channel, method, properties, body):
    event = body.decode()
    try:
        record(event)
    except DatabaseBusy:
        channel.basic_reject(method.delivery_tag, requeue=True)
        return
    channel.basic_ack(method.delivery_tag)


channel.basic_qos(prefetch_count=10)
channel.basic_consume(queue=queue, on_message_callback=on_event)
print("Waiting for events. Press Ctrl+C to stop.")
channel.start_consuming()
