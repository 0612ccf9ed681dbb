import pika


def on_dead_letter(channel, method, properties, body):
    death = properties.headers["x-death"][0]
    if death["reason"] in ("rejected", "expired", "maxlen"):
        print(f"{body.decode()}: {death['reason']} in {death['queue']}")
    channel.basic_ack(method.delivery_tag)


connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()

channel.basic_qos(prefetch_count=10)
channel.basic_consume(queue="dead_orders", on_message_callback=on_dead_letter)
print("Waiting for dead letters. Press Ctrl+C to stop.")
channel.start_consuming()
