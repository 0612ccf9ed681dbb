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
        print("Recorded", event)
    except DatabaseBusy:
        print("Busy", event)
        channel.basic_publish(exchange="", routing_key=queue, body=body, properties=properties)
    channel.basic_ack(method.delivery_tag)


channel.basic_qos(prefetch_count=1)
channel.basic_consume(queue=queue, on_message_callback=on_event)
print("Waiting for events. Press Ctrl+C to stop.")
channel.start_consuming()
