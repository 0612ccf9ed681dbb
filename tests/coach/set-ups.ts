// Each case's program begins with one of these.

export const python = (body: string) => ({
  "main.py": `import json, sys, time, pika
connection = pika.BlockingConnection()
channel = connection.channel()
channel.queue_declare("jobs", durable=True)
def send(body="job", **properties): channel.basic_publish("", "jobs", body, pika.BasicProperties(**properties))
def ack(channel, method, properties, body): channel.basic_ack(method.delivery_tag)
${body}`,
});

export const node = (body: string) => ({
  "main.js": `import amqp from "amqplib";
import { setTimeout as sleep } from "node:timers/promises";
const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("jobs");
const job = Buffer.from("job");
${body}`,
});

/** The line of either set-up's end; a case's own lines count from there. */
export const SET_UP_LINES = 6;
