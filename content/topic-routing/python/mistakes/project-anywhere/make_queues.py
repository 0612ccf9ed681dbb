import sys

from studio import connect

sites = sys.argv[1:]
connection, channel = connect()


def subscribe(queue, pattern):
    channel.queue_declare(queue=queue, durable=True)
    channel.queue_bind(queue=queue, exchange="events", routing_key=pattern)
    print(queue, "gets", pattern)


subscribe("asset_changes", "#.asset.change")
subscribe("project_abc", "#.abc.#")
for site in sites:
    subscribe(f"site_{site}", f"{site}.#")

connection.close()
