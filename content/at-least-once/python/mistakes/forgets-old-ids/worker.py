import json
import sys
import time

import pika

from loyalty import load, save, screen_for_fraud


def apply(purchase):
    account = load(purchase["customer"])
    seen = account.setdefault("seen", [])
    if purchase["id"] in seen:
        return
    account["seen"] = [*seen, purchase["id"]][-1000:]
    account["points"] += purchase["points"]
    if purchase["time"] >= account.get("time", 0):
        account["shop"] = purchase["shop"]
        account["time"] = purchase["time"]
    save(purchase["customer"], account)


def on_purchase(channel, method, properties, body):
    began = time.monotonic()
    purchase = json.loads(body)
    for _ in range(purchase["seconds"]):
        screen_for_fraud()
        connection.process_data_events()
    apply(purchase)
    print(f"Done {purchase['id']} in {time.monotonic() - began:.1f} s")
    channel.basic_ack(method.delivery_tag)


try:
    connection = pika.BlockingConnection(pika.ConnectionParameters("localhost", heartbeat=5))
    channel = connection.channel()
    channel.queue_declare(queue="purchases", durable=True)

    channel.basic_qos(prefetch_count=1)
    channel.basic_consume(queue="purchases", on_message_callback=on_purchase)
    print("Waiting for purchases. Press Ctrl+C to stop.")
    channel.start_consuming()
except pika.exceptions.AMQPConnectionError:
    print("No connection")
    sys.exit(1)
