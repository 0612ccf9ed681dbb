import pika

from mail_server import BadAddress, TryLater, deliver

DELAYS = [2, 4, 8]


def on_email(channel, method, properties, body):
    address = body.decode()
    failures = (properties.headers or {}).get("failures", 0)
    try:
        deliver(address)
    except (TryLater, BadAddress) as error:
        retry = isinstance(error, TryLater) and failures < len(DELAYS)
        queue = f"emails.wait.{DELAYS[failures]}s" if retry else "emails.parked"
        headers = {"failures": failures + 1, "error": str(error)}
        copy = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent, headers=headers)
        if not retry:
            channel.basic_ack(method.delivery_tag)
        channel.basic_publish(exchange="", routing_key=queue, body=body, properties=copy)
        print(f"{address}: {error}. Moved to {queue}")
        if not retry:
            return
    channel.basic_ack(method.delivery_tag)


connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.queue_declare(queue="emails", durable=True)
channel.queue_declare(queue="emails.parked", durable=True)
for seconds in DELAYS:
    rules = {"x-message-ttl": seconds * 1000, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": "emails"}
    channel.queue_declare(queue=f"emails.wait.{seconds}s", durable=True, arguments=rules)

channel.basic_qos(prefetch_count=1)
channel.basic_consume(queue="emails", on_message_callback=on_email)
print("Waiting for emails. Press Ctrl+C to stop.")
channel.start_consuming()
