// Mistakes beyond the recorded learner programs.

import { batching, hashing, HASHING_COMMAND, node, python } from "./set-ups";

type Case = [id: string, line: number, files: Record<string, string>];

export const MISTAKES: Case[] = [
  [
    "unacked-forever",
    3,
    node(
      'await channel.assertQueue("other");\nawait channel.consume("other", (message) => channel.ack(message));\nawait channel.consume("jobs", () => {});\nsetInterval(() => ["other", "jobs"].forEach((queue) => channel.sendToQueue(queue, job)), 2000);',
    ),
  ],
  [
    "ack-with-auto-ack",
    0,
    python('send()\nchannel.basic_consume("jobs", ack, auto_ack=True)\nchannel.start_consuming()'),
  ],
  [
    "ack-on-wrong-channel",
    3,
    node(
      'const other = await connection.createChannel();\nchannel.sendToQueue("jobs", job);\nawait channel.consume("jobs", (message) => other.ack(message));',
    ),
  ],
  ["unacked-forever", 2, node('channel.sendToQueue("jobs", job);\nawait channel.consume("jobs", () => {});')],
  [
    "prefetch-with-auto-ack",
    2,
    node('await channel.prefetch(1);\nawait channel.consume("jobs", () => {}, { noAck: true });'),
  ],
  ["late-prefetch", 2, node('await channel.consume("jobs", () => {});\nawait channel.prefetch(1);')],
  ["missing-queue", 1, python('channel.basic_consume("job", ack)')],
  ["missing-exchange", 1, node('channel.publish("jobs", "", job);')],
  [
    "exclusive-queue",
    2,
    python('channel.queue_declare("mine", exclusive=True)\npika.BlockingConnection().channel().basic_get("mine")'),
  ],
  ["default-exchange", 1, python('channel.queue_bind("jobs", "")')],
  ["reserved-name", 1, node('await channel.assertQueue("amq.mine");')],
  ["unknown-exchange-type", 1, python('channel.exchange_declare("logs", "Fanout")')],
  ["replicated-queue-flags", 1, python('channel.queue_declare("q", arguments={"x-queue-type": "quorum"})')],
  ["invalid-argument", 1, python('channel.queue_declare("q", durable=True, arguments={"x-message-ttl": "5000"})')],
  ["direct-reply-to", 1, node('channel.sendToQueue("jobs", job, { replyTo: "amq.rabbitmq.reply-to" });')],
  ["unknown-host", 1, python('pika.BlockingConnection(pika.ConnectionParameters("rabbitmq"))')],
  ["setting-in-headers", 1, node('channel.sendToQueue("jobs", job, { headers: { priority: 5 } });')],
  ["x-headers-ignored", 1, node('await channel.bindQueue("jobs", "amq.headers", "", { "x-region": "eu" });')],
  [
    "binding-reversed",
    1,
    python('channel.exchange_bind("amq.direct", "amq.fanout")\nchannel.basic_publish("amq.direct", "", "job")'),
  ],
  [
    "standing-by",
    1,
    python(`channel.queue_declare("one", durable=True, arguments={"x-single-active-consumer": True})
for _ in "ab": connection.channel().basic_consume("one", ack)
channel.basic_publish("", "one", "job")
connection.sleep(4)
connection.close()`),
  ],
  ["connection-refused", 1, node('await amqp.connect("amqp://localhost:5673");')],
  ["not-amqp", 1, python("pika.BlockingConnection(pika.ConnectionParameters(port=15672))")],
  ["connection-limits", 1, node('await amqp.connect("amqp://localhost?frameMax=4096");')],
  ["connection-limits", 1, python("pika.BlockingConnection(pika.ConnectionParameters(frame_max=4096))")],
  ["unknown-host", 1, python('pika.BlockingConnection(pika.ConnectionParameters("localhost:5672"))')],
  ["field-out-of-range", 1, node('channel.sendToQueue("jobs", job, { priority: 300 });')],
  ["field-out-of-range", 1, python('channel.basic_publish("", "jobs", "job", pika.BasicProperties(priority=300))')],
  ["name-is-none", 1, python('import os; channel.queue_declare(os.getenv("QUEUE"))')],
  ["connection-parameters", 1, python('pika.URLParameters("localhost:5672")')],
  ["field-not-integer", 1, python('pika.ConnectionParameters(heartbeat="60")')],
  ["connection-churn", 1, node('for (let n = 0; n < 20; n++) await (await amqp.connect("amqp://localhost")).close();')],
  ["channel-leak", 1, python('for _ in range(40): connection.channel().basic_publish("", "jobs", "job")')],
  ["consumer-exits", 1, python('channel.basic_consume("jobs", ack)')],
  ["no-channel", 1, node('amqp.connect("amqp://localhost", (error, other) => other.createChannel());')],
  ["exit-before-flush", 1, node('channel.sendToQueue("jobs", job);\nawait connection.close();')],
  ["transient-queue", 1, python('channel.queue_declare("hello")')],
  ["misspelt-argument", 1, node('await channel.assertQueue("q", { arguments: { "message-ttl": 5000 } });')],
  [
    "queue-name-mismatch",
    3,
    node(
      'channel.sendToQueue("jobs", job);\nawait channel.assertQueue("Jobs");\nawait channel.consume("Jobs", () => {});',
    ),
  ],
  [
    "dead-letter-dropped",
    1,
    node(
      'await channel.assertQueue("q", { deadLetterExchange: "dead", maxLength: 0 });\nchannel.sendToQueue("q", job);',
    ),
  ],
  [
    "ttl-in-milliseconds",
    1,
    python('channel.basic_publish("", "jobs", "x", pika.BasicProperties(expiration="30"))\nconnection.sleep(1)'),
  ],
  [
    "queue-vanished",
    1,
    python('channel.queue_declare("q", exclusive=True)\nchannel.basic_publish("", "q", "x")\nconnection.close()'),
  ],
  [
    "auto-ack-loses-work",
    2,
    python('send()\nchannel.basic_consume("jobs", lambda *_: 1 / 0, auto_ack=True)\nchannel.start_consuming()'),
  ],
  ["body-not-json", 1, node('channel.sendToQueue("jobs", Buffer.from(`${{ id: 1 }}`));')],
  ["priority-ignored", 1, node('channel.sendToQueue("jobs", job, { priority: 5 });')],
  [
    "reply-without-correlation-id",
    2,
    node(
      'channel.sendToQueue("jobs", job, { replyTo: (await channel.assertQueue("replies")).queue, correlationId: "1" });\nchannel.sendToQueue("replies", job);',
    ),
  ],
  ["old-pika-call", 1, python('channel.exchange_declare(exchange="logs", type="fanout")')],
  ["old-pika-call", 1, python("channel.queue_declare(exclusive=True)")],
  ["python-2", 1, python('print "sent"')],
  ["callback-signature", 3, python('send()\nchannel.basic_consume("jobs", lambda body: 0)\nchannel.start_consuming()')],
  ["body-not-bytes", 1, python('channel.basic_publish("", "jobs", {"id": 1})')],
  ["body-not-bytes", 1, python('channel.basic_publish("", "jobs", 42)')],
  ["body-not-bytes", 1, node('channel.sendToQueue("jobs", "text");')],
  ["body-is-bytes", 2, python('send()\nprint("got " + channel.basic_get("jobs")[2])')],
  ["property-not-text", 1, python('channel.basic_publish("", "jobs", "x", pika.BasicProperties(expiration=5000))')],
  ["empty-get", 1, python('channel.basic_ack(channel.basic_get("jobs")[0].delivery_tag)')],
  ["closed-channel", 2, python('connection.close()\nchannel.basic_get("jobs")')],
  ["closed-channel", 2, node('await channel.close();\nchannel.sendToQueue("jobs", job);')],
  ["connection-parameters", 1, python('pika.BlockingConnection("localhost")')],
  ["missing-await", 1, node('connection.createChannel().assertQueue("q");')],
  [
    "consumer-cancelled",
    1,
    node('await channel.consume("jobs", (message) => message.content);\nawait channel.deleteQueue("jobs");'),
  ],
  [
    "ack-needs-message",
    2,
    node(
      'channel.sendToQueue("jobs", job);\nawait channel.consume("jobs", (message) => channel.ack(message.content));',
    ),
  ],
  ["no-such-queue", 1, python('channel.basic_publish("", "job", "x")')],
  [
    "wildcard-on-direct",
    1,
    node('await channel.bindQueue("jobs", "amq.direct", "logs.*");\nchannel.publish("amq.direct", "logs.error", job);'),
  ],
  [
    "wildcard-in-word",
    1,
    node('await channel.bindQueue("jobs", "amq.topic", "logs*");\nchannel.publish("amq.topic", "logs.error", job);'),
  ],
  [
    "key-mismatch",
    2,
    node('await channel.bindQueue("jobs", "amq.direct", "error");\nchannel.publish("amq.direct", "ERROR", job);'),
  ],
  [
    "header-type-mismatch",
    2,
    node(
      'await channel.bindQueue("jobs", "amq.match", "", { size: "1" });\nchannel.publish("amq.match", "", job, { headers: { size: 1 } });',
    ),
  ],
  [
    "queue-not-bound",
    -2,
    python('channel.exchange_declare("logs", "fanout")\nchannel.basic_publish("logs", "", "x")\nconnection.close()'),
  ],
  [
    "fanout-ignores-keys",
    1,
    node(
      'await channel.assertExchange("logs", "fanout");\nfor (const key of ["info", "error"]) await channel.bindQueue((await channel.assertQueue(key + "s")).queue, "logs", key);\nchannel.publish("logs", "info", job);',
    ),
  ],
  // A caught error has no line.
  [
    "body-not-bytes",
    NaN,
    node('try { channel.sendToQueue("jobs", "text"); } catch (error) { console.log(error.message); }'),
  ],
  ["never-exits", 1, node('channel.sendToQueue("jobs", job);')],
  [
    "no-reply",
    2,
    node(
      'await channel.consume("amq.rabbitmq.reply-to", () => {}, { noAck: true });\nchannel.sendToQueue("jobs", job, { replyTo: "amq.rabbitmq.reply-to" });',
    ),
  ],
  [
    "publish-nacked",
    3,
    node(
      'const confirmed = await connection.createConfirmChannel();\nawait confirmed.assertQueue("full", { maxLength: 0, overflow: "reject-publish" });\nconfirmed.sendToQueue("full", job);',
    ),
  ],
  [
    "republish-loop",
    2,
    node(
      'let left = 60;\nawait channel.consume("jobs", (message) => { if (left--) channel.sendToQueue("jobs", job); channel.ack(message); });\nchannel.sendToQueue("jobs", job);',
    ),
  ],
  ["consumer-leak", 1, node('for (let i = 0; i < 30; i++) await channel.consume("jobs", () => {});')],
  [
    "crash-loop",
    2,
    node(
      'channel.sendToQueue("jobs", job);\nawait channel.consume("jobs", async () => { throw new Error("no database"); });',
    ),
  ],
  [
    "queue-deleted-under-consumer",
    1,
    node('await channel.consume("jobs", () => {});\nawait channel.deleteQueue("jobs");'),
  ],
  [
    "headers-match-all",
    1,
    node(
      'await channel.bindQueue("jobs", "amq.headers", "", { a: 1, b: 2 });\nchannel.publish("amq.headers", "", job, { headers: { a: 1 } });',
    ),
  ],
  ["never-committed", 1, python("channel.tx_select()\nsend()\nconnection.close()")],
  ["return-unheard", 1, python('channel.basic_publish("", "nowhere", "job", mandatory=True)\nconnection.close()')],
  ["prefetch-size", 1, python("channel.basic_qos(1)")],
  ["declare-result-as-name", 1, python('channel.queue_bind(channel.queue_declare("", exclusive=True), "amq.fanout")')],
  ["return-unheard", 1, node('channel.sendToQueue("Jobs", job, { mandatory: true });')],
  [
    "ttl-behind-head",
    2,
    python(
      'send(expiration="3000")\nchannel.basic_publish("", "jobs", "x", pika.BasicProperties(expiration="1000"))\nconnection.sleep(5)',
    ),
  ],
  ["message-expired", 1, node('await channel.assertQueue("q", { messageTtl: 0 });\nchannel.sendToQueue("q", job);')],
  [
    "default-delivery-limit",
    1,
    node(
      'await channel.assertQueue("q", { arguments: { "x-queue-type": "quorum" } });\nchannel.sendToQueue("q", job);\nawait channel.consume("q", (message) => channel.nack(message));',
    ),
  ],
  [
    "refused-unheard",
    2,
    node(
      'await channel.assertQueue("q", { maxLength: 0, overflow: "reject-publish" });\nchannel.sendToQueue("q", job);',
    ),
  ],
  [
    "dead-letter-cycle",
    1,
    node(
      'await channel.assertQueue("q", { messageTtl: 500, deadLetterExchange: "" });\nchannel.sendToQueue("q", job);',
    ),
  ],
  ["queue-vanished", 1, node('await channel.assertQueue("q", { expires: 1000 });\nchannel.sendToQueue("q", job);')],
  [
    "alternate-dropped",
    1,
    node(
      'await channel.assertExchange("in", "direct", { alternateExchange: "spare" });\nchannel.publish("in", "key", job);',
    ),
  ],
  [
    "exchange-name-mismatch",
    3,
    node(
      'for (const name of ["log", "logs", "event", "events"]) await channel.assertExchange(name, "fanout");\nawait channel.bindQueue("jobs", "events", "");\nchannel.publish("event", "", job);',
    ),
  ],
  [
    "wildcard-in-routing-key",
    2,
    node('await channel.bindQueue("jobs", "amq.topic", "logs.error");\nchannel.publish("amq.topic", "logs.*", job);'),
  ],
  [
    "x-headers-ignored",
    1,
    node(
      'await channel.bindQueue("jobs", "amq.match", "", { "x-match": "any", "x-kind": "a" });\nchannel.publish("amq.match", "", job, { headers: { "x-kind": "a" } });',
    ),
  ],
  [
    "nothing-matches",
    1,
    node(
      'await channel.bindQueue("jobs", "amq.topic", "eu.*");\nawait channel.consume("jobs", () => {});\nchannel.publish("amq.topic", "orders.eu", job);',
    ),
  ],
  [
    "stream-needs-acks",
    4,
    node(
      'await channel.assertQueue("s", { arguments: { "x-queue-type": "stream" } });\nfor (let i = 0; i < 5; i++) channel.sendToQueue("s", job);\nawait channel.prefetch(2);\nawait channel.consume("s", () => {}, { arguments: { "x-stream-offset": "first" } });',
    ),
  ],
  [
    "stream-offset",
    4,
    node(
      'await channel.assertQueue("s", { arguments: { "x-queue-type": "stream" } });\nchannel.sendToQueue("s", job);\nawait channel.prefetch(2);\nawait channel.consume("s", (message) => channel.ack(message));',
    ),
  ],
  [
    "standing-by",
    1,
    node(
      'await channel.assertQueue("q", { arguments: { "x-single-active-consumer": true } });\nfor (const _ of "ab") await channel.consume("q", (message) => channel.ack(message));\nfor (const _ of "ab") channel.sendToQueue("q", job);',
    ),
  ],
  [
    "lower-priority",
    1,
    node(
      'await channel.consume("jobs", (message) => channel.ack(message), { priority: 5 });\nawait channel.consume("jobs", (message) => channel.ack(message));\nfor (const _ of "ab") channel.sendToQueue("jobs", job);',
    ),
  ],
  [
    "shared-queue",
    2,
    node(
      'await channel.bindQueue("jobs", "amq.fanout", "");\nfor (const _ of "ab") await channel.consume("jobs", (message) => channel.ack(message));\nfor (const _ of "ab") channel.publish("amq.fanout", "", job);',
    ),
  ],
  [
    "priority-needs-prefetch",
    2,
    node(
      'await channel.assertQueue("q", { maxPriority: 5 });\nawait channel.consume("q", (message) => sleep(1000).then(() => channel.ack(message)));\nfor (const priority of [1, 5]) channel.sendToQueue("q", job, { priority });',
    ),
  ],
  [
    "priority-capped",
    2,
    node('await channel.assertQueue("q", { maxPriority: 5 });\nchannel.sendToQueue("q", job, { priority: 9 });'),
  ],
  [
    "unacked-forever",
    1,
    node(
      'await channel.consume("jobs", (message) => message.fields.deliveryTag !== 2 && channel.ack(message));\nsetInterval(() => channel.sendToQueue("jobs", job), 2000);',
    ),
  ],
  [
    "ack-uncommitted",
    5,
    python(
      'send()\nchannel.tx_select()\nmethod, _, _ = channel.basic_get("jobs")\nchannel.tx_commit()\nchannel.basic_ack(method.delivery_tag)\nconnection.close()',
    ),
  ],
  [
    "global-prefetch",
    4,
    node(
      'await channel.assertQueue("slow");\nawait channel.prefetch(1, true);\nawait channel.consume("slow", (message) => sleep(600_000).then(() => channel.ack(message)));\nawait channel.consume("jobs", (message) => channel.ack(message));\nfor (const queue of ["slow", "jobs"]) channel.sendToQueue(queue, job);',
    ),
  ],
  ...[
    [1, 3],
    [6, 9],
    [1, 9, 9, 9],
  ].map((priorities): Case => [
    "quorum-priorities",
    2,
    node(
      `await channel.assertQueue("q", { arguments: { "x-queue-type": "quorum" } });\nfor (const priority of [${priorities.join()}]) channel.sendToQueue("q", job, { priority });\nawait channel.prefetch(1);\nawait channel.consume("q", (message) => channel.ack(message));`,
    ),
  ]),
  [
    "get-is-no-peek",
    2,
    python(
      'send()\nchannel.basic_get("jobs", auto_ack=True)\nchannel.basic_consume("jobs", ack)\nchannel.start_consuming()',
    ),
  ],
  [
    "one-hash-key",
    6,
    {
      ...node(hashing('"order"')),
      "command.txt": HASHING_COMMAND,
    },
  ],
  [
    "acks-blocked",
    3,
    {
      ...node(
        'channel.sendToQueue("jobs", job);\nawait sleep(2000);\nawait channel.consume("jobs", (message) => { channel.sendToQueue("jobs", job); channel.ack(message); });',
      ),
      "command.txt": "node main.js & sleep 1; rabbitmqctl set_vm_memory_high_watermark 0; wait",
    },
  ],
  [
    "multiple-ack",
    2,
    {
      ...node(
        'for (const ms of ["9000", "1"]) channel.sendToQueue("jobs", Buffer.from(ms));\nawait channel.consume("jobs", (message) => sleep(Number(message.content)).then(() => channel.ack(message, true)));',
      ),
      "command.txt": "timeout 2 node main.js",
    },
  ],
  [
    "prefetch-used-up",
    3,
    {
      ...node(batching(2, 3)),
      "command.txt": "timeout 5 node main.js",
    },
  ],
  ["purge-leaves-unacked", 3, python('send()\nchannel.basic_get("jobs")\nchannel.queue_purge("jobs")')],
];
