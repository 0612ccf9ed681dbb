import sys

import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.queue_declare(queue="videos", durable=True)

persistent = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)
for video in sys.argv[1:]:
    channel.basic_publish(exchange="", routing_key="videos", body=video, properties=persistent)
print("Sent")

connection.close()
