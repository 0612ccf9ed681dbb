import sys
import time

import pika

TIMEOUT_SECONDS = 10
pending = {city: city for city in sys.argv[1:]}


def on_reply(channel, method, properties, body):
    if properties.correlation_id not in pending:
        return
    print(f"{pending[properties.correlation_id]}: {body.decode()}")
    if properties.type == "result":
        del pending[properties.correlation_id]


connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.queue_declare(queue="quotes", durable=True)
replies = channel.queue_declare(queue="", exclusive=True).method.queue
channel.basic_consume(queue=replies, on_message_callback=on_reply, auto_ack=True)

for request_id, city in pending.items():
    about = pika.BasicProperties(reply_to=replies, correlation_id=request_id, expiration=str(TIMEOUT_SECONDS * 1000))
    channel.basic_publish(exchange="", routing_key="quotes", body=city, properties=about)

deadline = time.monotonic() + TIMEOUT_SECONDS
while pending and (left := deadline - time.monotonic()) > 0:
    connection.process_data_events(time_limit=left)
connection.close()

for city in pending.values():
    print(f"{city}: Timed out")
sys.exit(1 if pending else 0)
