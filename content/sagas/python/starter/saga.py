from bus import channel, listen, publish
from store import load, save

# (state, event): (next state, commands)
STEPS = {
    ("new", "order.placed"): ("paying", ["charge"]),
    ("paying", "payment.charged"): ("reserving", ["reserve"]),
    ("reserving", "stock.reserved"): ("shipping", ["ship"]),
    ("shipping", "shipping.booked"): ("completed", []),
}


def on_event(event, order_id, data):
    order = load(order_id)
    step = STEPS.get((order["state"], event))
    if step is None:
        return
    state, commands = step
    if event == "order.placed":
        order["item"] = data["item"]
        order["cents"] = round(data["euros"] * 100)
    for command in commands:
        publish("commands", command, order_id, {"item": order["item"], "cents": order["cents"]})
    save(order_id, {**order, "state": state})
    print(order_id, state)


listen(["saga"], on_event)
