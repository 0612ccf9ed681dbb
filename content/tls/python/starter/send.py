import ssl
import sys

import pika

app, text = sys.argv[1], sys.argv[2]

context = ssl.create_default_context()
parameters = pika.ConnectionParameters(
    "localhost",
    5671,
    ssl_options=pika.SSLOptions(context),
    virtual_host="/",
    credentials=pika.PlainCredentials("guest", "guest"),
)
with pika.BlockingConnection(parameters) as connection:
    channel = connection.channel()
    channel.confirm_delivery()
    channel.queue_declare(queue="jobs", durable=True)
    channel.basic_publish("", "jobs", text, pika.BasicProperties(delivery_mode=2))
print("Sent", text)
