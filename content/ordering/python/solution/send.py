import sys

import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()

persistent = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)
for event in sys.argv[1:]:
    channel.basic_publish(exchange="parcels", routing_key=event.split(":")[0], body=event, properties=persistent)
print("Sent")

connection.close()
