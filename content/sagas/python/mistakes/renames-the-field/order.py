import sys

from bus import connection, publish

order_id, item, cents = sys.argv[1], sys.argv[2], int(sys.argv[3])
publish("events", "order.placed", order_id, {"item": item, "cents": cents})
print("Placed", order_id)
connection.close()
