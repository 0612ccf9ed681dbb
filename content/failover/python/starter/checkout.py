import sys
import time

import pika

from cluster import connect

PERSISTENT = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)

connection, channel = connect()
for order in sys.argv[1:]:
    channel.basic_publish("", "orders", order, PERSISTENT)
    print("Confirmed", order)
    time.sleep(1)
