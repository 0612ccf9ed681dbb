import json
import os

import pika


def connect():
    connection = pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"]))
    channel = connection.channel()
    channel.queue_declare(queue="jobs", durable=True)
    return connection, channel


def enqueue(job):
    """Says whether the broker has confirmed the job. Flask's threads must not share a connection."""
    try:
        connection, channel = connect()
        with connection:
            channel.confirm_delivery()
            persistent = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)
            channel.basic_publish("", "jobs", json.dumps(job), persistent)
    except (pika.exceptions.AMQPError, OSError) as error:
        print("Could not queue the job:", repr(error))
        return False
    return True
