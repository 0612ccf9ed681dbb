#!/usr/bin/env node
// Replays AMQP 0-9-1 scenarios against a broker and compares what happens with
// the transcript recorded from RabbitMQ.
//
//   node replay.mjs --url amqp://guest:guest@127.0.0.1:5672 scenarios.json
//
//   --only <regexp>     run the scenarios whose "area/name" matches
//   --record            store the transcripts as `expected` instead of comparing
//   --ignore <a,b>      leave transcript fields out of the comparison, e.g. text,method
//   --client <module>   use an amqplib-compatible module in place of amqplib
//   --concurrency <n>   scenarios in flight at once (default 24)
//   --timeout <ms>      time allowed per scenario (default 15000)
//
// amqplib and --client are resolved from the current working directory.
//
// A scenario is { name, area, steps, expected }. Each step has an `op` (see OPS)
// and runs on the channel named by `on`: "b" is a second channel, "other/a" is a
// channel on a second connection. Connections and channels open on first use, and
// open again if they have been closed.
//
// In steps and transcripts "$" stands for a prefix unique to the run. In steps
// "@x" is the name saved by `"as": "x"`, "@replyTo" is the latest reply-to
// property received, and "@user" is the user in the URL. Header values can be
// typed as in amqplib, { "!": "int16", "value": 1 }, or { "!": "bytes", "value": hex }.
// Unless a step says otherwise, queues are durable and exchanges are not.
//
// A transcript lists, per step (counted from 1), the reply and then whatever the
// broker sent unprompted. Order is kept within one consumer and within one
// channel's returns and confirms, but not between them. False flags and empty
// values are left out. In a `closed` entry, `method` is "classId.methodId".
//
// Between steps the runner passively declares amq.direct as a round trip, so the
// broker has to answer that before any scenario can pass.

import { createHash, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const QUIET_MS = 70; // silence that ends a step
const RECORD_QUIET_MS = 200; // the same while recording, when there is nothing to wait for
const PATIENCE_MS = 2000; // how late an expected event or count may be
const STEP_TIMEOUT_MS = 5000;
const CLEANUP_TIMEOUT_MS = 5000;
const MAX_DRAIN = 200;
const PROPERTIES = [
  "contentType",
  "contentEncoding",
  "headers",
  "deliveryMode",
  "priority",
  "correlationId",
  "replyTo",
  "expiration",
  "messageId",
  "timestamp",
  "type",
  "userId",
  "appId",
];

const require = createRequire(path.join(process.cwd(), "index.js"));
const methodIds = require(path.join(path.dirname(require.resolve("amqplib")), "lib/defs.js"));

// ---- Steps. Each takes (step, channel, run); what it returns goes into the transcript.

const OPS = {
  channel({ confirm = false }, channel) {
    if (confirm !== channel.confirm) throw new Error("the channel is already open in another mode");
  },

  async exchange({ name, type = "direct", durable = false, autoDelete = false, internal = false, args }, { api }, run) {
    run.exchanges.add(name);
    await api.assertExchange(name, type, { durable, autoDelete, internal, arguments: args });
  },
  async checkExchange({ name }, { api }) {
    await api.checkExchange(name);
  },
  async deleteExchange({ name, ifUnused = false }, { api }) {
    await api.deleteExchange(name, { ifUnused });
  },

  async queue({ name, as, durable = true, exclusive = false, autoDelete = false, args }, { api }, run) {
    run.queues.add(name);
    const ok = await api.assertQueue(name, { durable, exclusive, autoDelete, arguments: args });
    run.queues.add(ok.queue);
    if (as) run.saved.set(as, ok.queue);
    return { declared: ok.queue, ...counts(ok) };
  },
  async check({ queue }, { api }) {
    return counts(await api.checkQueue(queue));
  },
  async purge({ queue }, { api }) {
    return { purged: (await api.purgeQueue(queue)).messageCount };
  },
  async deleteQueue({ name, ifUnused = false, ifEmpty = false }, { api }) {
    return { deleted: (await api.deleteQueue(name, { ifUnused, ifEmpty })).messageCount };
  },

  // The destination is either `queue` or the exchange `to`.
  async bind({ exchange, queue, to, key = "", args }, { api }) {
    await (to === undefined ? api.bindQueue(queue, exchange, key, args) : api.bindExchange(to, exchange, key, args));
  },
  async unbind({ exchange, queue, to, key = "", args }, { api }) {
    await (to === undefined
      ? api.unbindQueue(queue, exchange, key, args)
      : api.unbindExchange(to, exchange, key, args));
  },

  // Sends one message per `body` (a string or a list), one message of `size` bytes,
  // or one message per entry of `keys` with the body "<key>".
  publish(
    { exchange = "", key = "", keys, body = "m", size, mandatory = false, immediate, props, headers },
    channel,
    run,
  ) {
    const messages = keys ? keys.map((k) => [k, `<${k}>`]) : [body].flat().map((text) => [key, text]);
    for (const [routingKey, text] of messages) {
      const content = size === undefined ? Buffer.from(text) : Buffer.alloc(size, "0123456789abcdefg");
      const options = { mandatory, ...props, ...(headers && { headers: { ...headers } }) };
      if (immediate) {
        channel.api.sendMessage({ exchange, routingKey, mandatory, immediate }, {}, content);
      } else if (channel.confirm) {
        const sequence = ++channel.published;
        channel.api.publish(exchange, routingKey, content, options, (error) => {
          if (error && !/nack/.test(error.message)) return; // lost with the channel
          run.note(`publish ${channel.name}`, { [error ? "nacked" : "confirmed"]: sequence });
        });
      } else {
        channel.api.publish(exchange, routingKey, content, options);
      }
    }
  },

  async qos({ count, global = false }, { api }) {
    await api.prefetch(count, global);
  },
  async consume({ queue, as = "c", tag, noAck = false, noLocal = false, exclusive = false, args }, channel, run) {
    const onMessage = (message) =>
      run.note(`consume ${as}`, message ? { deliver: as, ...run.receive(channel, message) } : { cancelled: as });
    const ok = await channel.api.consume(queue, onMessage, {
      consumerTag: tag,
      noAck,
      noLocal,
      exclusive,
      arguments: args,
    });
    run.saved.set(as, ok.consumerTag);
  },
  async cancel({ tag = "@c" }, { api }, run) {
    await api.cancel(run.expand(tag));
  },
  async get({ queue, noAck = false }, channel, run) {
    const message = await channel.api.get(queue, { noAck });
    if (!message) return { get: "empty" };
    return { get: "ok", ...run.receive(channel, message), remaining: message.fields.messageCount };
  },
  // Empties one queue or a list of queues with basic.get and reports only the bodies.
  async drain({ queue }, { api }) {
    const drained = {};
    for (const name of [queue].flat()) {
      const bodies = (drained[name] = []);
      while (bodies.length < MAX_DRAIN) {
        const message = await api.get(name, { noAck: true });
        if (!message) break;
        bodies.push(describeBody(message.content));
      }
    }
    return { drained };
  },

  // `msg` is the body of a message received on this channel; `tag` is a raw delivery tag.
  ack(step, channel) {
    channel.api.ack(findMessage(step, channel), step.multiple ?? false);
  },
  nack(step, channel) {
    channel.api.nack(findMessage(step, channel), step.multiple ?? false, step.requeue);
  },
  reject(step, channel) {
    channel.api.reject(findMessage(step, channel), step.requeue);
  },
  async recover(_, { api }) {
    await api.recover();
  },

  // Any other method, by its amqplib name, e.g. "TxSelect".
  async method({ name, fields = {} }, { api }) {
    if (fields.nowait) return void api.sendImmediately(methodIds[name], fields);
    return { ok: name, ...(await api.rpc(methodIds[name], fields, methodIds[`${name}Ok`])) };
  },

  async closeChannel(_, channel) {
    channel.open = false;
    await channel.api.close();
  },
  async closeConnection(_, { connection }) {
    connection.open = false;
    await connection.api.close();
  },
  drop: (_, { connection }) => dropSocket(connection),
};

// Steps that need no channel.
const PLAIN_OPS = {
  async connect({ name = "main", ...settings }, run) {
    await run.connection(name, settings);
  },
  wait: ({ ms }) => sleep(ms),
  show: ({ value }) => ({ value }),
};

// After these the broker has nothing more to say, so the next step starts at once.
const SILENT_OPS = new Set(["connect", "channel", "exchange", "checkExchange", "queue", "check", "bind", "show"]);

const counts = (ok) => ({ messages: ok.messageCount, consumers: ok.consumerCount });

function findMessage({ msg, tag }, channel) {
  if (tag !== undefined) return { fields: { deliveryTag: tag } };
  if (!channel.received.has(msg)) throw new Error(`message "${msg}" was never received`);
  return channel.received.get(msg);
}

function describeBody(content) {
  if (content.length <= 300) return content.toString();
  return `${content.length} bytes, sha256 ${createHash("sha256").update(content).digest("hex").slice(0, 16)}`;
}

async function dropSocket(connection) {
  connection.open = false;
  const socket = connection.api.connection?.stream;
  if (socket) socket.destroy(new Error("socket dropped"));
  else await connection.api.close();
}

// ---- One execution of one scenario.

class Run {
  prefix = `t${randomBytes(4).toString("hex")}-`;
  connections = new Map();
  channels = new Map();
  queues = new Set();
  exchanges = new Set();
  saved = new Map();
  events = [];
  lastEventAt = 0;
  finished = false;

  constructor(options) {
    this.options = options;
    const url = new URL(options.url);
    this.vhost = decodeURIComponent(url.pathname.slice(1)) || "/";
    this.saved.set("user", decodeURIComponent(url.username) || "guest");
  }

  // Yields the transcript entries of each step in turn. `expected` only tells a step
  // how long to keep listening; it is absent while recording.
  async *play(steps, expected) {
    for (const [index, step] of steps.entries()) {
      if (this.finished) return;
      const number = index + 1;
      const wanted = expected?.filter((entry) => entry.step === number);
      const entries = await within(
        STEP_TIMEOUT_MS + (step.ms ?? 0),
        `step ${number} (${step.op})`,
        this.perform(step, wanted),
      );
      yield { number, wanted, entries: entries.map((entry) => ({ step: number, ...entry })) };
    }
  }

  async perform(step, wanted) {
    const deadline = Date.now() + PATIENCE_MS;
    const inTime = () => wanted && Date.now() < deadline && !this.finished;
    let reply;
    let failure;
    try {
      reply = await this.execute(step);
      // Counts settle asynchronously, so a differing count is asked for again.
      const count = step.op === "check" && wanted?.find((entry) => "messages" in entry);
      while (count && (reply.messages !== count.messages || reply.consumers !== count.consumers) && inTime()) {
        await sleep(QUIET_MS);
        reply = await this.execute(step);
      }
      // So does a quorum queue's dead-lettering, and an empty get changes nothing.
      const isLate = wanted?.some(({ headers }) => headers?.["x-first-death-reason"] === "delivery_limit");
      while (isLate && reply?.get === "empty" && inTime()) {
        await sleep(QUIET_MS);
        reply = await this.execute(step);
      }
    } catch (error) {
      failure = error;
    }

    const replies = reply ? [reply] : [];
    if (failure || !SILENT_OPS.has(step.op)) await this.settle(wanted ? QUIET_MS : RECORD_QUIET_MS);
    while (!failure && inTime() && replies.length + this.events.length < wanted.length) await sleep(10);

    const events = this.events.splice(0).sort((a, b) => a.source.localeCompare(b.source, "en"));
    const entries = [...replies, ...events.map((event) => event.entry)];
    if (failure && !entries.some((entry) => entry.closed)) entries.push({ error: failure.message });
    return entries.map((entry) => this.normalise(entry));
  }

  async execute(template) {
    const step = this.expand(template);
    if (PLAIN_OPS[step.op]) return PLAIN_OPS[step.op](step, this);
    if (!OPS[step.op]) throw new Error(`unknown op "${step.op}"`);
    const channel = await this.channel(step.on ?? "a", step.confirm);
    try {
      return await OPS[step.op](step, channel, this);
    } catch (error) {
      this.noteClose("channel", channel, error);
      throw error;
    } finally {
      channel.used = true;
    }
  }

  // A round trip shows that the broker has read what was sent; silence, that it has reacted.
  async settle(quietMs) {
    for (const channel of this.channels.values()) {
      if (channel.used && channel.open && channel.connection.open && !this.options.standIn) {
        await channel.api.checkExchange("amq.direct").catch(() => {});
      }
      channel.used = false;
    }
    do {
      await sleep(quietMs);
      await new Promise(setImmediate); // let pending socket reads in first
    } while (Date.now() - this.lastEventAt < quietMs && !this.finished);
  }

  async connection(name, { password, ...tuning } = {}) {
    if (this.connections.get(name)?.open) return this.connections.get(name);
    const url = new URL(this.options.url);
    if (password !== undefined) Object.assign(url, { username: this.saved.get("user"), password });
    for (const [key, value] of Object.entries(tuning)) url.searchParams.set(key, value);

    const connection = { name, open: true };
    try {
      connection.api = await this.options.client.connect(url.href, {
        noDelay: true,
        timeout: STEP_TIMEOUT_MS,
        clientProperties: { connection_name: this.prefix },
      });
    } catch (error) {
      this.noteClose("connection", connection, error);
      throw error;
    }
    const onEnd = (error) => {
      if (error && connection.open && !this.noteClose("connection", connection, error)) {
        this.note(`close ${name}`, { closed: "connection", on: name, error: error.message });
      }
      connection.open = false;
    };
    connection.api.on("error", onEnd);
    connection.api.on("close", onEnd);
    this.connections.set(name, connection);
    return connection;
  }

  async channel(name, confirm = false) {
    const existing = this.channels.get(name);
    if (existing?.open && existing.connection.open) return existing;
    const connection = await this.connection(name.includes("/") ? name.split("/")[0] : "main");
    const api = await (confirm ? connection.api.createConfirmChannel() : connection.api.createChannel());
    const channel = { name, api, connection, confirm, open: true, used: false, published: 0, received: new Map() };
    api.on("error", (error) => this.noteClose("channel", channel, error));
    api.on("close", () => (channel.open = false));
    api.on("return", (message) => {
      const { replyCode: code, replyText: text } = message.fields;
      this.note(`publish ${name}`, { returned: name, code, text, ...describeMessage(message) });
    });
    this.channels.set(name, channel);
    return channel;
  }

  note(source, entry) {
    this.events.push({ source, entry });
    this.lastEventAt = Date.now();
  }

  // Notes, once, that the broker closed a channel or connection. False if `error` is something else.
  noteClose(kind, target, error) {
    const [, quotedCode, text] = /(\d{3}) \([A-Z-]+\) with message "(.*)"$/s.exec(error.message) ?? [];
    const code = quotedCode ? Number(quotedCode) : error.code;
    if (typeof code !== "number") return false;
    if (!target.closeNoted) {
      const method = error.classId === undefined ? undefined : `${error.classId}.${error.methodId}`;
      this.note(`close ${target.name}`, { closed: kind, on: target.name, code, text: text ?? error.message, method });
    }
    Object.assign(target, { open: false, closeNoted: true });
    return true;
  }

  receive(channel, message) {
    const description = describeMessage(message);
    channel.received.set(description.body, message);
    if (message.properties.replyTo) this.saved.set("replyTo", message.properties.replyTo);
    return description;
  }

  expand(value) {
    return transform(value, (item) => {
      if (item?.["!"] === "bytes") return Buffer.from(item.value, "hex");
      if (typeof item !== "string") return undefined;
      return (item.startsWith("@") && this.saved.get(item.slice(1))) || item.replaceAll("$", this.prefix);
    });
  }

  normalise(value) {
    return transform(value, (item) => {
      if (Buffer.isBuffer(item)) return { "!": "bytes", value: item.toString("hex") };
      if (item?.["!"] === "timestamp" && Math.abs(item.value - Date.now() / 1000) < 3600) return "<now>";
      if (typeof item !== "string") return undefined;
      if (item === this.saved.get("user")) return "@user";
      return item
        .replaceAll(this.prefix, () => "$")
        .replaceAll(`vhost '${this.vhost}'`, "vhost '/'")
        .replaceAll(`'${this.saved.get("user")}'`, "'@user'")
        .replace(/(amq\.(?:gen|ctag)-)[\w-]{22}/g, "$1*")
        .replace(/(amq\.rabbitmq\.reply-to\.)[\w+/=.-]{16,}/g, "$1*");
    });
  }

  // Ends every connection and deletes whatever the scenario declared.
  async cleanUp() {
    this.finished = true;
    const connections = [...this.connections.values()].filter((connection) => connection.open);
    await Promise.allSettled(
      connections.map(async (connection) => {
        connection.open = false;
        await within(1000, "close", connection.api.close()).catch(() => dropSocket(connection));
      }),
    );
    const ours = (name) => name.startsWith(this.prefix) || name.startsWith("amq.gen-");
    const deletions = [
      ...[...this.queues].filter(ours).map((name) => (api) => api.deleteQueue(name)),
      ...[...this.exchanges].filter(ours).map((name) => (api) => api.deleteExchange(name)),
    ];
    if (deletions.length === 0) return;
    for (const remove of deletions) {
      const { api } = await this.channel("cleanup/a");
      await Promise.resolve(api)
        .then(remove)
        .catch(() => {});
    }
    await this.connections.get("cleanup").api.close();
  }
}

function describeMessage({ fields, properties, content }) {
  const present = PROPERTIES.map((name) => [name, properties[name]]).filter(
    ([name, value]) => value != null && (name !== "headers" || Object.keys(value).length > 0),
  );
  const { headers, ...props } = Object.fromEntries(present);
  return {
    body: describeBody(content),
    tag: fields.deliveryTag,
    redelivered: fields.redelivered || undefined,
    exchange: fields.exchange || undefined,
    key: fields.routingKey || undefined,
    props: Object.keys(props).length > 0 ? props : undefined,
    headers,
  };
}

// ---- Utilities.

// Deep copy in which `replace` may swap any value or key; undefined means "leave as it is".
function transform(value, replace) {
  const replacement = replace(value);
  if (replacement !== undefined) return replacement;
  if (Array.isArray(value)) return value.map((item) => transform(item, replace));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [replace(key) ?? key, transform(item, replace)]),
  );
}

async function within(ms, what, promise) {
  let timer;
  const expiry = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`${what} timed out after ${ms} ms`)), ms);
  });
  try {
    return await Promise.race([promise, expiry]);
  } finally {
    clearTimeout(timer);
  }
}

// JSON with sorted keys and without the ignored top-level fields.
function canonical(entry, ignored) {
  if (!entry) return "nothing";
  const kept = Object.entries(entry).filter(([key]) => key !== "step" && !ignored.includes(key));
  return JSON.stringify(Object.fromEntries(kept), (_, value) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}

function describeMismatch(wanted, entries, ignored) {
  for (let i = 0; i < Math.max(wanted.length, entries.length); i++) {
    const [expected, actual] = [wanted[i], entries[i]].map((entry) => canonical(entry, ignored));
    if (expected !== actual) return `  expected ${expected}\n  actual   ${actual}`;
  }
  return undefined;
}

function formatScenarios(scenarios) {
  const lines = (items) => `[\n${items.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`;
  const blocks = scenarios.map(
    ({ name, area, steps, expected = [] }) =>
      `{\n  "name": ${JSON.stringify(name)},\n  "area": ${JSON.stringify(area)},\n` +
      `  "steps": ${lines(steps)},\n  "expected": ${lines(expected)}\n}`,
  );
  return `[\n${blocks.join(",\n")}\n]\n`;
}

// ---- Command line.

// Throws at the first step that differs.
async function replay(scenario, options) {
  const run = new Run(options);
  const play = async () => {
    if (!options.record && !scenario.expected) throw new Error("no recorded transcript");
    const transcript = [];
    for await (const { number, wanted, entries } of run.play(
      scenario.steps,
      options.record ? undefined : scenario.expected,
    )) {
      const mismatch = options.record
        ? entries.find((entry) => entry.error)?.error
        : describeMismatch(wanted, entries, options.ignored);
      if (mismatch)
        throw new Error(`step ${number} ${JSON.stringify(scenario.steps[number - 1]).slice(0, 160)}\n${mismatch}`);
      transcript.push(...entries);
    }
    return transcript;
  };
  try {
    const transcript = await within(options.timeout, "scenario", play());
    if (options.record) scenario.expected = transcript;
  } finally {
    await within(CLEANUP_TIMEOUT_MS, "clean-up", run.cleanUp()).catch(() => {});
  }
}

async function main() {
  const { values, positionals: files } = parseArgs({
    allowPositionals: true,
    options: {
      url: { type: "string" },
      only: { type: "string", default: "" },
      record: { type: "boolean", default: false },
      ignore: { type: "string", default: "" },
      client: { type: "string", default: "amqplib" },
      concurrency: { type: "string", default: "24" },
      timeout: { type: "string", default: "15000" },
    },
  });
  if (!values.url || files.length === 0) {
    throw new Error("usage: replay.mjs --url <amqp url> [--only <regexp>] [--record] <scenarios.json>...");
  }
  const module = await import(pathToFileURL(require.resolve(values.client)));
  const options = {
    url: values.url,
    record: values.record,
    ignored: values.ignore.split(","),
    timeout: Number(values.timeout),
    client: module.default ?? module,
    standIn: values.client !== "amqplib",
  };

  const corpus = files.map((file) => ({ file, scenarios: JSON.parse(readFileSync(file, "utf8")) }));
  const title = ({ area, name }) => `${area}/${name}`;
  const pending = corpus.flatMap(({ scenarios }) => scenarios).filter((s) => new RegExp(values.only).test(title(s)));
  if (pending.length === 0) throw new Error("no scenario selected");

  let passed = 0;
  let failed = 0;
  const worker = async () => {
    for (let scenario; (scenario = pending.shift());) {
      try {
        await replay(scenario, options);
        passed++;
      } catch (error) {
        failed++;
        console.log(`FAIL ${title(scenario)}: ${error.message}`);
      }
    }
  };
  // A client that throws from a callback must not take the other scenarios down with it.
  process.on("uncaughtException", (error) => console.error(`uncaught: ${error?.message}`));
  await Promise.all(Array.from({ length: Math.max(1, Number(values.concurrency) || 1) }, worker));

  if (options.record) for (const { file, scenarios } of corpus) writeFileSync(file, formatScenarios(scenarios));
  process.stdout.write(`${passed} passed, ${failed} failed\n`, () => process.exit(failed > 0 ? 1 : 0));
}

main().catch((error) => {
  console.error(error.message);
  process.exit(2);
});
