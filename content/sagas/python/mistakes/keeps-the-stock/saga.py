from bus import channel, listen, publish
from store import load, save

# (state, event): (next state, commands)
STEPS = {
    ("new", "order.placed"): ("paying", ["charge"]),
    ("paying", "payment.charged"): ("reserving", ["reserve"]),
    ("paying", "payment.declined"): ("cancelled", []),
    ("reserving", "stock.reserved"): ("shipping", ["ship"]),
    ("reserving", "stock.missing"): ("cancelled", ["refund"]),
    ("shipping", "shipping.booked"): ("completed", []),
    ("shipping", "shipping.refused"): ("cancelled", ["refund"]),
    ("shipping", "shipping.overdue"): ("abandoned", ["release", "refund"]),
    ("abandoned", "shipping.booked"): ("cancelled", ["recall"]),
}

channel.queue_declare(
    queue="saga.timer",
    durable=True,
    arguments={
        "x-message-ttl": 10_000,
        "x-dead-letter-exchange": "events",
        "x-dead-letter-routing-key": "shipping.overdue",
    },
)


def on_event(event, order_id, data):
    order = load(order_id)
    step = STEPS.get((order["state"], event))
    if step is None:
        return
    state, commands = step
    if event == "order.placed":
        order["item"] = data["item"]
        order["cents"] = data["cents"] if "cents" in data else round(data["euros"] * 100)
    for command in commands:
        publish("commands", command, order_id, {"item": order["item"], "cents": order["cents"]})
    if state == "shipping":
        publish("", "saga.timer", order_id, {})
    save(order_id, {**order, "state": state})
    print(order_id, state)


listen(["saga"], on_event)
