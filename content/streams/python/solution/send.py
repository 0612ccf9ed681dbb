import json
import sys

import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.confirm_delivery()

for argument in sys.argv[1:]:
    customer, amount = argument.split(":")
    payment = {"customer": customer, "amount": int(amount)}
    channel.basic_publish(exchange="", routing_key="payments", body=json.dumps(payment))
print("Sent")

connection.close()
