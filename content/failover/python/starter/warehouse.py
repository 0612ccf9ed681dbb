import time

import pika

from cluster import connect


def on_order(channel, method, properties, body):
    print("Packed", body.decode())
    channel.basic_ack(method.delivery_tag)


while True:
    try:
        connection, channel = connect()
        channel.basic_qos(prefetch_count=10)
        channel.basic_consume(queue="orders", on_message_callback=on_order)
        print("Waiting for orders. Press Ctrl+C to stop.")
        channel.start_consuming()
        connection.close()  # the broker has cancelled the consumer
    except pika.exceptions.AMQPError as error:
        print("Trying again after", type(error).__name__)
    time.sleep(2)
