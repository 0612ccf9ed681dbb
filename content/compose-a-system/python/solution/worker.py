import json

import jobs
from broker import connect


def on_job(channel, method, properties, body):
    job = json.loads(body)
    connection.sleep(5)
    jobs.save(job["id"], {"status": "done", "result": job["text"].upper()})
    print("Done", job["text"])
    channel.basic_ack(method.delivery_tag)


connection, channel = connect()
channel.basic_qos(prefetch_count=1)
channel.basic_consume(queue="jobs", on_message_callback=on_job)
print("Waiting for jobs.")
channel.start_consuming()
