import sys

import pika
from pika.exceptions import AMQPError, NackError, UnroutableError

PERSISTENT = pika.BasicProperties(delivery_mode=pika.DeliveryMode.Persistent)

with open(sys.argv[1], encoding="utf-8-sig") as file:
    records = [line.strip() for line in file if line.strip()]
failures = []


def fail(record, reason):
    print(f"Failed {record}: {reason}")
    failures.append(record)
    with open("failed.log", "a", encoding="utf-8") as log:
        log.write(record + "\n")


def publish(channel, record):
    try:
        channel.basic_publish("billing", record.split()[0], record, PERSISTENT, mandatory=True)
        print("Sent", record)
    except UnroutableError:
        fail(record, "no queue wants it")
    except NackError:
        fail(record, "the broker refused it")


done = 0
try:
    with pika.BlockingConnection(pika.ConnectionParameters("localhost")) as connection:
        channel = connection.channel()
        channel.confirm_delivery()
        for record in records:
            publish(channel, record)
            done = records.index(record) + 1
except AMQPError as error:
    for record in records[done:]:
        fail(record, type(error).__name__)

sys.exit(1 if failures else 0)
