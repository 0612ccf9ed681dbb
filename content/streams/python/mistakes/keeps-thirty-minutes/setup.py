import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()

rules = {"x-queue-type": "stream", "x-max-age": "30m"}
channel.queue_declare(queue="payments", durable=True, arguments=rules)
print("Declared")

connection.close()
