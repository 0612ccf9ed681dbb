import random
import time

import pika

PARAMETERS = pika.ConnectionParameters("localhost")


def keep_connected(work):
    limit = 1
    while True:
        try:
            with pika.BlockingConnection(PARAMETERS) as connection:
                limit = 1
                work(connection)
                return
        except pika.exceptions.AMQPConnectionError as error:
            print("No connection:", repr(error))
        time.sleep(random.uniform(limit / 2, limit))
        limit = min(limit * 2, 30)
