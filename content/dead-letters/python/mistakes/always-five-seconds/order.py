import sys

import pika

order = sys.argv[1]
seconds = int(sys.argv[2]) if len(sys.argv) > 2 else None

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()

properties = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)
if seconds:
    properties.expiration = "5000"
channel.basic_publish(exchange="", routing_key="orders", body=order, properties=properties)
print("Ordered", order)

connection.close()
