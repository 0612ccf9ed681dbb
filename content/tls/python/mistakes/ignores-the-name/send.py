import ssl
import sys

import pika

app, text = sys.argv[1], sys.argv[2]

context = ssl.create_default_context(cafile="certs/ca.pem")
context.load_cert_chain(f"certs/{app}.pem", f"certs/{app}.key")
context.check_hostname = False
parameters = pika.ConnectionParameters(
    "localhost",
    5671,
    ssl_options=pika.SSLOptions(context),
    virtual_host=app,
    credentials=pika.credentials.ExternalCredentials(),
)
with pika.BlockingConnection(parameters) as connection:
    channel = connection.channel()
    channel.confirm_delivery()
    channel.queue_declare(queue="jobs", durable=True)
    channel.basic_publish("", "jobs", text, pika.BasicProperties(delivery_mode=2))
print("Sent", text)
