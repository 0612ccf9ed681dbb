import pika

last_line = None


def on_dead_letter(channel, method, properties, body):
    global last_line
    death = properties.headers["x-death"][0]
    line = f"{body.decode()}: {death['reason']} in {death['queue']}"
    if line != last_line:
        print(line)
    last_line = line
    channel.basic_ack(method.delivery_tag)


connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()

channel.basic_qos(prefetch_count=10)
channel.basic_consume(queue="dead_orders", on_message_callback=on_dead_letter)
print("Waiting for dead letters. Press Ctrl+C to stop.")
channel.start_consuming()
