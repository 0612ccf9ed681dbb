import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()

channel.exchange_declare(exchange="parcels", exchange_type="x-consistent-hash", durable=True)
for queue in ["parcels.a", "parcels.b", "parcels.c"]:
    channel.queue_declare(queue=queue, durable=True, arguments={"x-single-active-consumer": True})
    channel.queue_bind(queue=queue, exchange="parcels", routing_key="1")
print("Declared")

connection.close()
