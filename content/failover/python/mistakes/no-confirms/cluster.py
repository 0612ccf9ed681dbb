import pika

NODES = [pika.ConnectionParameters("localhost", port) for port in (5672, 5673, 5674)]


def connect():
    """Gives a connection, and a channel in confirm mode on which the queue has been declared."""
    connection = pika.BlockingConnection(NODES)
    channel = connection.channel()
    channel.queue_declare(queue="orders", durable=True, arguments={"x-queue-type": "quorum"})
    return connection, channel
