import sys
import time

import pika

from cluster import connect

PERSISTENT = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)

channel = None
for order in sys.argv[1:]:
    while True:
        try:
            if channel is None or channel.is_closed:
                connection, channel = connect()
            channel.basic_publish("", "orders", order, PERSISTENT)
            break
        except pika.exceptions.AMQPError as error:
            print("Trying again after", type(error).__name__)
            time.sleep(2)
    print("Confirmed", order)
    time.sleep(1)
