import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pika

from video import BrokenVideo, convert

slots = int(sys.argv[1])

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost", heartbeat=5))
channel = connection.channel()
channel.queue_declare(queue="videos", durable=True)


def on_video(channel, method, properties, body):
    video = body.decode()
    convert(video)
    print(f"Done {video}")
    channel.basic_ack(method.delivery_tag)


channel.basic_qos(prefetch_count=1)
consumer = channel.basic_consume(queue="videos", on_message_callback=on_video)
print("Waiting for videos")
channel.start_consuming()
