import type { Program } from "../../sandbox/lesson/compiled";
import type { Files } from "../../sandbox/lesson/files";
import type { Language } from "../../sandbox/languages/languages";

export const PROGRAMS: Program[] = [
  { name: "send", args: "" },
  { name: "receive", args: "" },
];

export const STARTERS: Record<Language, Files> = {
  python: {
    "send.py": `import sys

import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.queue_declare("hello", durable=True)

body = " ".join(sys.argv[1:]) or "Hello!"
channel.basic_publish(exchange="", routing_key="hello", body=body)
print("Sent", body)
connection.close()
`,
    "receive.py": `import pika

connection = pika.BlockingConnection(pika.ConnectionParameters("localhost"))
channel = connection.channel()
channel.queue_declare("hello", durable=True)


def on_message(channel, method, properties, body):
    print("Received", body.decode())
    channel.basic_ack(method.delivery_tag)


channel.basic_consume("hello", on_message)
print("Waiting for messages. Press Ctrl+C to stop.")
channel.start_consuming()
`,
  },
  javascript: {
    "send.js": `import amqp from "amqplib";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("hello", { durable: true });

const body = process.argv.slice(2).join(" ") || "Hello!";
channel.sendToQueue("hello", Buffer.from(body));
console.log("Sent", body);
await channel.close();
await connection.close();
`,
    "receive.js": `import amqp from "amqplib";

const connection = await amqp.connect("amqp://localhost");
const channel = await connection.createChannel();
await channel.assertQueue("hello", { durable: true });

await channel.consume("hello", (message) => {
  console.log("Received", message.content.toString());
  channel.ack(message);
});
console.log("Waiting for messages. Press Ctrl+C to stop.");
`,
  },
};
