from farm import render, until_done


def bill(shot):
    with open("bill.txt", "a") as file:
        file.write(shot + "\n")


def on_shot(channel, method, properties, body):
    shot = body.decode()
    render(shot)
    if not method.redelivered:
        bill(shot)
    print("Rendered", shot)
    channel.basic_ack(method.delivery_tag)


def work(channel):
    channel.basic_qos(prefetch_count=1)
    channel.basic_consume(queue="renders", on_message_callback=on_shot)
    print("Waiting for shots. Press Ctrl+C to stop.")
    channel.start_consuming()


until_done(work)
