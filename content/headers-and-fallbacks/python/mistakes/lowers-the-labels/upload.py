import sys

import pika

name = sys.argv[1]
labels = dict(label.lower().split("=", 1) for label in sys.argv[2:])

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()

properties = pika.BasicProperties(headers=labels, delivery_mode=pika.DeliveryMode.Persistent)
channel.basic_publish(exchange="documents", routing_key="", body=name, properties=properties)
print("Uploaded", name)

channel.close()
connection.close()
