import pika

from photos import PERSISTENT, declare, resize

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
declare(channel)


def share(photo):
    outgoing = connection.channel()
    outgoing.confirm_delivery()
    outgoing.basic_publish("", "shares", photo["id"], PERSISTENT)


def on_photo(channel, method, properties, body):
    try:
        photo = resize(body)
    except ValueError:
        channel.basic_reject(method.delivery_tag, requeue=False)
        return
    if photo["share"]:
        share(photo)
    print("Done", photo["id"])
    channel.basic_ack(method.delivery_tag)


channel.basic_qos(prefetch_count=1)
channel.basic_consume(queue="photos", on_message_callback=on_photo)
print("Waiting for photos. Press Ctrl+C to stop.")
channel.start_consuming()
