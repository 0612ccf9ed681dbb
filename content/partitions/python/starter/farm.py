import os
import time

import pika

PORT = int(os.environ.get("RABBITMQ_PORT", "5670"))


def until_done(work):
    """Calls work with a channel, on a new connection each time, until it returns without a broker error."""
    while True:
        try:
            with pika.BlockingConnection(pika.ConnectionParameters("localhost", PORT)) as connection:
                channel = connection.channel()
                channel.confirm_delivery()
                channel.queue_declare(queue="renders", durable=True, arguments={"x-queue-type": "quorum"})
                return work(channel)
        except (pika.exceptions.AMQPError, pika.adapters.utils.connection_workflow.AMQPConnectorException) as error:
            print("Trying again after", type(error).__name__)
            time.sleep(3)


def render(shot):
    time.sleep(5)
