import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()

channel.exchange_declare(exchange="parcels", exchange_type="x-consistent-hash", durable=True)
for number, queue in enumerate(["parcels.a", "parcels.b", "parcels.c"], 1):
    channel.queue_declare(queue=queue, durable=True, arguments={"x-single-active-consumer": True})
    channel.queue_bind(queue=queue, exchange="parcels", routing_key=str(number))
print("Declared")

connection.close()
