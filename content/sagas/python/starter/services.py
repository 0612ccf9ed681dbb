"""Stands in for three services. Real ones would each be a program, with a database and an inbox."""

from bus import COMMANDS, connection, listen, publish

ANSWERS = {
    "charge": "payment.charged",
    "refund": "payment.refunded",
    "reserve": "stock.reserved",
    "release": "stock.released",
    "ship": "shipping.booked",
    "recall": "shipping.recalled",
}
REFUSALS = {
    ("charge", "yacht"): "payment.declined",
    ("reserve", "unicorn"): "stock.missing",
    ("ship", "piano"): "shipping.refused",
}


def on_command(command, order_id, order):
    answer = REFUSALS.get((command, order["item"]), ANSWERS[command])
    seconds = 20 if (command, order["item"]) == ("ship", "snail") else 0
    connection.call_later(seconds, lambda: publish("events", answer, order_id, {}))
    print(order_id, command)


listen(COMMANDS, on_command)
