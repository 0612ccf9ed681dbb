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

pool = ThreadPoolExecutor(max_workers=slots)
in_hand = set()


def on_video(channel, method, properties, body):
    in_hand.add(method.delivery_tag)
    pool.submit(work, method.delivery_tag, body.decode())


def work(tag, video):
    try:
        convert(video)
    except BrokenVideo:
        give_up(tag)
    else:
        connection.add_callback_threadsafe(lambda: finish(tag, video))


def finish(tag, video):
    print(f"Done {video}")
    channel.basic_ack(tag)
    in_hand.remove(tag)


def give_up(tag):
    channel.basic_reject(tag, requeue=False)
    in_hand.remove(tag)


stopping = threading.Event()
signal.signal(signal.SIGTERM, lambda number, frame: stopping.set())

channel.basic_qos(prefetch_count=slots)
consumer = channel.basic_consume(queue="videos", on_message_callback=on_video)
print("Waiting for videos")
while not stopping.is_set():
    connection.process_data_events(time_limit=1)

channel.basic_cancel(consumer)
while in_hand:
    connection.process_data_events(time_limit=1)
connection.close()
