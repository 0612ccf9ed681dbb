import random
import time

import pika

PARAMETERS = pika.ConnectionParameters("localhost")


def keep_connected(work):
    with pika.BlockingConnection(PARAMETERS) as connection:
        work(connection)
