format: 1
id: warren
title: Learn RabbitMQ
description: >-
  Write real pika and amqplib programs, run them in your browser, and watch every message find its way. There is nothing
  to install, and all that you learn holds on a real broker.
publishSolutions: true
packages:
  pypi: [aio-pika, celery, fastapi, flask, numpy, pytest, requests, tzdata, uvicorn]
  npm: [amqp-connection-manager, express]
chapters:
  - title: First messages
    description: Queues, workers and broadcasts, and then a pipeline made of them.
    lessons: [hello-queue, work-queues, pub-sub-logs, ml-pipeline]
  - title: The broker itself
    description: Start one, log in to it, and see what the first examples hid.
    lessons: [run-a-broker, under-the-hood]
  - title: Routing
    description: Send each message only to those who want it.
    lessons: [direct-routing, topic-routing, headers-and-fallbacks]
  - title: Patterns
    description: The designs that real systems are made of.
    lessons: [webhooks, dead-letters, retries, priorities, request-reply]
  - title: Production habits
    description: Lose nothing, survive duplicates, and keep things in order.
    lessons: [reliable-publishing, at-least-once, ordering, streams, long-tasks, reconnecting]
  - title: Real applications
    description: Run several services together, and keep them and their databases in step.
    lessons: [compose-a-system, celery, outbox, sagas]
  - title: Running a cluster
    description: Lose a node, a network or a night's sleep, but no message.
    lessons: [failover, partitions, tls, on-call]
  - title: Moving on
    description: Repair what you find on the web, and move to a real broker.
    lessons: [fix-an-old-tutorial, go-real]
paths:
  - title: The first hour
    description: Send a message, share work among workers, and broadcast. Enough to read most RabbitMQ code.
    lessons: [hello-queue, work-queues, pub-sub-logs]
  - title: Build an application
    description: Take requests over HTTP, do the work behind them, try again when it fails, and start it all with one command.
    lessons: [run-a-broker, webhooks, dead-letters, retries, request-reply, compose-a-system, celery]
  - title: Keep services in step
    description: Route events to those who want them, and keep a database and several services agreed through any crash.
    lessons: [direct-routing, topic-routing, dead-letters, retries, reliable-publishing, at-least-once, outbox, sagas]
  - title: Run it in production
    description: Start a broker, lose nothing when nodes and networks fail, lock it down, and find what is wrong at night.
    lessons:
      - run-a-broker
      - dead-letters
      - reliable-publishing
      - at-least-once
      - reconnecting
      - failover
      - partitions
      - tls
      - on-call
needs:
  work-queues: [hello-queue]
  pub-sub-logs: [hello-queue]
  ml-pipeline: [work-queues]
  run-a-broker: [work-queues]
  under-the-hood: [work-queues, pub-sub-logs]
  direct-routing: [pub-sub-logs]
  topic-routing: [direct-routing]
  headers-and-fallbacks: [direct-routing]
  webhooks: [work-queues]
  dead-letters: [work-queues, pub-sub-logs]
  retries: [dead-letters]
  priorities: [work-queues]
  request-reply: [work-queues, pub-sub-logs]
  reliable-publishing: [work-queues, pub-sub-logs]
  at-least-once: [reliable-publishing]
  ordering: [retries, at-least-once]
  streams: [at-least-once]
  long-tasks: [work-queues, at-least-once]
  reconnecting: [reliable-publishing, at-least-once]
  compose-a-system: [run-a-broker, webhooks]
  celery: [retries, request-reply]
  outbox: [reliable-publishing, at-least-once]
  sagas: [topic-routing, retries]
  failover: [reliable-publishing, at-least-once]
  partitions: [run-a-broker, failover]
  tls: [run-a-broker]
  on-call: [run-a-broker, dead-letters]
  fix-an-old-tutorial: [work-queues, pub-sub-logs]
  go-real: [hello-queue]
glossary:
  acknowledgement: A consumer's word to the broker that a message is dealt with. Until then the broker keeps it.
  alternate exchange: Where an exchange sends the messages that match none of its bindings.
  auto-ack: A way to consume in which a message counts as done as soon as the broker has sent it.
  auto-delete: Said of a queue that is deleted when its last consumer leaves, or an exchange that is when its last binding does.
  backoff: Waiting longer after each failure before the next try, usually twice as long, up to a ceiling.
  binding: A rule that links an exchange to a queue, or to another exchange.
  binding key: The text on a binding that an exchange compares with each message's routing key.
  broker: The server that takes messages in, keeps them, and hands them out. RabbitMQ is one.
  certificate: A public key and a name, signed by a certificate authority to say that they belong together.
  certificate authority: The holder of a key that signs certificates. Whoever trusts it believes all that it signs. Shortened to CA.
  channel: One conversation within a connection. Nearly every operation happens on a channel, and most errors close it.
  cluster: Several nodes that act as one broker. They share users, exchanges and bindings, and each can reach every queue.
  command: A message that asks one service to do something, which it may refuse.
  compensation: A step that makes up for an earlier one that cannot be rolled back, as a refund does for a charge.
  confirm: The broker's word to a publisher that it has taken responsibility for a message.
  connection: One TCP link between a program and the broker, which carries any number of channels.
  consistent-hash exchange: Gives each message to one of its queues, chosen by a hash of the routing key, so that equal keys share a queue.
  consumer: A program's subscription to a queue, by which the broker pushes messages to it.
  correlation id: A property that a reply carries so that the caller can tell which request it answers.
  dead letter: A message that left its queue unprocessed, by rejection, expiry, a length limit or a delivery limit.
  dead-letter exchange: The exchange to which a queue republishes its dead letters.
  default exchange: The exchange with the empty name. It routes a message to the queue that its routing key names.
  delivery tag: The number of a delivery on its channel, by which a consumer acknowledges or rejects it.
  direct exchange: Routes a message through each binding whose key equals its routing key.
  durable: Said of a queue or exchange that is still there after the broker restarts.
  event: A message that says what has happened, to whoever wants to know.
  exchange: Takes each published message and copies it to the queues whose bindings match. It stores nothing.
  exclusive: Said of a queue that only the connection that declared it may use, and that ends with that connection.
  fanout exchange: Copies each message to every queue that is bound to it, whatever the routing key.
  headers exchange: Routes by a message's headers, and ignores its routing key.
  health check: A command that Docker runs in a container again and again, to learn whether its program is ready for work.
  heartbeat: A small frame that client and broker send each other to show that the connection is alive.
  idempotent: Said of work that has the same result whether it is done once or many times.
  inbox: A table of the message ids that a consumer has handled, written in the same transaction as their effects.
  jitter: A random part in a wait, so that clients that failed together do not all try again together.
  leader: The member of a quorum queue through which all its messages go. A majority of the members elects it.
  mandatory: A flag that asks the broker to return a message that reaches no queue, rather than drop it.
  memory alarm: The state of a node that uses more memory than its watermark. Publishers are blocked until it ends.
  message: A body of bytes with a few properties. The broker never looks inside the body.
  node: One running RabbitMQ server, alone or in a cluster.
  offset: A message's number in a stream, counted from 0. It never changes.
  outbox: A table of messages to publish, written in the same transaction as the change that they announce.
  partition: A network fault that leaves nodes running, but unable to reach each other.
  persistent: Said of a message that a durable queue keeps across a restart. Its `delivery_mode` is 2.
  poison message: A message that fails each time it is tried.
  policy: A rule in the broker that gives settings to every queue or exchange whose name matches a pattern.
  prefetch: The most unacknowledged messages that the broker lets one consumer hold.
  producer: A program that publishes messages. Also called a publisher.
  queue: A named line of messages inside the broker, which keeps them until a consumer is done with them.
  quorum queue: A durable queue that a cluster replicates, and that keeps every message on disk.
  ready: Said of a message that waits in its queue for a consumer.
  result backend: Where Celery keeps what a task returned or raised, for whoever asks. It may be the broker, Redis or a database.
  retention: The age or size past which a stream drops its oldest messages, whether or not anyone has read them.
  routing key: The address that a producer gives a message, which exchanges route by.
  saga: Work that spans several services, done as a series of steps, each with another step that makes up for it.
  single active consumer: A queue's setting by which it delivers to one consumer, while the others stand by to take over.
  stream: A log of messages that reading does not remove. Each consumer reads it from a place of its own choice.
  topic exchange: Routes by patterns over the dot-separated words of a routing key. `*` is one word, and `#` any number.
  TTL: Time to live. How long a message may wait in a queue before it expires.
  unacked: Said of a message that a consumer has been given and has not yet acknowledged.
  virtual host: A separate set of exchanges, queues and permissions within one broker. Often shortened to vhost.
