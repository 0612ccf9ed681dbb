from link import keep_connected


def on_reading(channel, method, properties, body):
    print("Got", body.decode())
    channel.basic_ack(method.delivery_tag)


def listen(connection):
    channel = connection.channel()
    channel.queue_declare(queue="readings", durable=True)
    channel.basic_consume(queue="readings", on_message_callback=on_reading)
    print("Waiting for readings. Press Ctrl+C to stop.")
    channel.start_consuming()


keep_connected(listen)
