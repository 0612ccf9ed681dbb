"""Belongs to the accountants, who will not change it this year."""

from bus import channel, listen


def on_event(event, order_id, data):
    if event == "order.placed":
        print(order_id, event, f"{data['euros']:.2f} euros")
    else:
        print(order_id, event)


queue = channel.queue_declare(queue="", exclusive=True).method.queue
channel.queue_bind(queue=queue, exchange="events", routing_key="#")
listen([queue], on_event)
