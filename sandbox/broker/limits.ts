const MiB = 1024 * 1024;

/** Those that RabbitMQ also has carry its defaults. */
export const DEFAULT_LIMITS = {
  frameBytes: 131_072,
  messageBytes: 16 * MiB,
  channelsPerConnection: 2047,
  heartbeatSeconds: 60,
  handshakeTimeoutMs: 10_000,
  consumerTimeoutMs: 1_800_000,
  /** How long a confirm takes when it must come from another node. */
  replicationMs: 2,
  /** Consumers that take this many messages a second from a queue are not outrun by its publishers. */
  fastConsumersPerSecond: Infinity,
  nodes: 9,
  /** What stored messages may take before publishers are blocked. */
  memoryBytes: 1024 * MiB,
  /** What a client may leave unread, beyond its transport's own buffer, before the broker stops reading from it. */
  unreadBytes: 32 * MiB,
  /** What one connection may have in messages that it has begun and not finished. */
  unfinishedBytes: 128 * MiB,
  /** How many dead letters may descend from one message with no client's rejection between. Fanouts can multiply them. */
  deadLettersPerMessage: 10_000,
  connections: 10_000,
  queuesPerVhost: 100_000,
  exchangesPerVhost: 100_000,
  bindingsPerVhost: 1_000_000,
  consumersPerChannel: 100_000,
};

export type Limits = typeof DEFAULT_LIMITS;
