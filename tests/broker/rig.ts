// A broker on a virtual clock, with clients that get their answers synchronously.

import type { MethodName } from "../../sandbox/amqp/methods";
import type { BasicProperties } from "../../sandbox/amqp/properties";
import { Broker, type BrokerOptions } from "../../sandbox/broker/broker";
import type { BrokerSocket } from "../../sandbox/broker/transport";
import type { BrokerEvent } from "../../sandbox/events/broker-events";
import { Random } from "../../sandbox/time/random";
import { VirtualClock } from "../../sandbox/time/virtual-clock";
import { type Fields, handshake, Inbox, type Login, methodFrame, publishFrames } from "./wire-client";

export class LocalClient {
  readonly inbox = new Inbox();
  readonly socket: BrokerSocket;
  state: "open" | "ended" | "reset" = "open";
  /** Whether the broker wants our bytes. */
  reading = true;
  /** Set to play a client that does not read. */
  full = false;
  writes = 0;

  constructor(broker: Pick<Broker, "accept">, loopback = true) {
    const transport = {
      write: (bytes: Uint8Array) => {
        this.writes++;
        this.inbox.push(bytes);
        return !this.full;
      },
      end: () => void (this.state = "ended"),
      reset: () => void (this.state = "reset"),
      setReading: (reading: boolean) => void (this.reading = reading),
    };
    this.socket = broker.accept(transport, { host: "127.0.0.1", port: 50_000, loopback });
  }

  /** Returns all that has arrived and was not yet taken. */
  write(...parts: Uint8Array[]) {
    this.socket.receive(Buffer.concat(parts));
    return this.inbox.take();
  }

  call(name: MethodName, fields?: Fields, channel = 1) {
    return this.write(methodFrame(channel, name, fields));
  }

  publish(routingKey: string, body: string | Uint8Array = "m", properties?: BasicProperties, exchange = "") {
    return this.write(publishFrames(1, { exchange, routingKey }, body, properties));
  }
}

export function rig(options: Partial<BrokerOptions> = {}) {
  const clock = new VirtualClock();
  const broker = new Broker({ clock, random: new Random(1), ...options });
  const events: BrokerEvent[] = [];
  broker.subscribe((event) => events.push(event));
  return {
    clock,
    broker,
    events,
    vhost: broker.vhost(options.defaultVhost ?? "/"),
    /** Logged in, with channel 1 open. */
    connect: (login?: Login) => {
      const client = new LocalClient(broker);
      client.write(...handshake(login), methodFrame(1, "channel.open"));
      return client;
    },
  };
}
