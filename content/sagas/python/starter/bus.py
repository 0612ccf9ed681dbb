import json

import pika

COMMANDS = {"payment": ["charge", "refund"], "stock": ["reserve", "release"], "shipping": ["ship", "recall"]}

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.confirm_delivery()
channel.basic_qos(prefetch_count=1)

channel.exchange_declare(exchange="events", exchange_type="topic", durable=True)
channel.queue_declare(queue="saga", durable=True)
channel.queue_bind(queue="saga", exchange="events", routing_key="#")

channel.exchange_declare(exchange="commands", exchange_type="direct", durable=True)
for service, names in COMMANDS.items():
    channel.queue_declare(queue=service, durable=True)
    for name in names:
        channel.queue_bind(queue=service, exchange="commands", routing_key=name)


def publish(exchange, key, order_id, data):
    """Returns once the broker has confirmed the message."""
    properties = pika.BasicProperties(correlation_id=order_id, delivery_mode=pika.DeliveryMode.Persistent)
    channel.basic_publish(exchange, key, json.dumps(data), properties)


def listen(queues, handle):
    """Calls handle(key, order_id, data) for each message, and then acknowledges it."""

    def on_message(channel, method, properties, body):
        handle(method.routing_key, properties.correlation_id, json.loads(body))
        channel.basic_ack(method.delivery_tag)

    for queue in queues:
        channel.basic_consume(queue=queue, on_message_callback=on_message)
    print("Listening. Press Ctrl+C to stop.")
    channel.start_consuming()
