import type { Library } from "./library";

export const aioPika: Library = {
  name: "aio-pika",
  product: "aiormq",
  examples: {
    ack: "await message.ack()",
    autoAck: "no_ack=True",
    bind: "await queue.bind(exchange, routing_key=key)",
    catchNack: "except aio_pika.exceptions.DeliveryError",
    copyCorrelationId: "Message(body, correlation_id=message.correlation_id)",
    declareExchange: "await channel.declare_exchange(name, kind)",
    declareQueue: "await channel.declare_queue(name, durable=True)",
    persistent: "Message(body, delivery_mode=DeliveryMode.PERSISTENT)",
    prefetch: "await channel.set_qos(prefetch_count=1)",
    reject: "await message.reject(requeue=False)",
    serialise: "json.dumps(value).encode()",
    wait: "await asyncio.sleep(seconds)",
  },
  quirks: {
    bindsByQueueName: "With no key given, aio-pika binds with the queue's own name. Pass `routing_key` to `bind`.",
    consumeReturnsAtOnce: "`consume` returns at once, and messages come later: `await asyncio.Future()` after it.",
  },
};
