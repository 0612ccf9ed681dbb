import pika


def connect():
    """Gives a connection, and a channel in confirm mode on which the queue has been declared."""
    connection = pika.BlockingConnection(pika.ConnectionParameters("localhost", 5672))
    channel = connection.channel()
    channel.confirm_delivery()
    channel.queue_declare(queue="orders", durable=True)
    return connection, channel
