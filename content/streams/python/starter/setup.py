import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()

rules = {}
channel.queue_declare(queue="payments", durable=True, arguments=rules)
print("Declared")

connection.close()
