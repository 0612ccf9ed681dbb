import { ByteWriter } from "../../amqp/byte-writer";
import { type FieldTable, textField } from "../../amqp/field-table";
import { FrameParser } from "../../amqp/frame-parser";
import {
  FRAME_HEADER,
  FRAME_HEARTBEAT,
  FRAME_METHOD,
  PROTOCOL_HEADER,
  writeContentFrames,
  writeMethodFrame,
} from "../../amqp/frames";
import { readArguments, readMethodName } from "../../amqp/method-codec";
import { type Method, type MethodName, METHODS } from "../../amqp/methods";
import { concatBytes } from "../../bytes/text";
import type { Clock } from "../../time/clock";
import type { BrokerSocket, Transport } from "../transport";

const ZEROS = { bit: false, octet: 0, short: 0, long: 0, longlong: 0, shortstr: "", longstr: "", table: new Map() };
const CAPABILITIES = ["authentication_failure_close", "consumer_cancel_notify"];
/** A hop takes time, so that a shovel which feeds itself cannot stop the clock. */
const HOP_MS = 1;

export type Fields<Name extends MethodName> = Partial<Omit<Method<Name>, "name">>;

export interface Content {
  properties: Uint8Array;
  body: Uint8Array;
}

export interface Login {
  user: string;
  password: string;
  vhost: string;
  connectionName: string;
}

/** The broker closed the channel or the connection, or the link broke. */
export class Closed extends Error {
  constructor(
    message: string,
    readonly code = 0,
  ) {
    super(message);
  }
}

/** As much of an AMQP client as a shovel needs: one channel at a time, and one request at a time on it. */
export class AmqpClient {
  /** Hears deliveries and confirms. */
  onMethod: (method: Method, content?: Content) => void = () => {};
  /** Hears of a failure that no request was waiting on. */
  onClosed: (error: Closed) => void = () => {};
  private readonly socket: BrokerSocket | undefined;
  private readonly parser = new FrameParser();
  private frameMax = Infinity;
  private isOver = false;
  private awaited: { resolve(method: Method): void; reject(error: Closed): void } | undefined;
  private partial: { method: Method; properties?: Uint8Array; parts: Uint8Array[]; missing: number } | undefined;

  constructor(clock: Clock, dial: (transport: Transport) => BrokerSocket | undefined) {
    const arrivals: (() => void)[] = [];
    const later = (work: () => void): boolean => {
      if (arrivals.push(work) === 1) clock.setTimer(HOP_MS, () => arrivals.splice(0).forEach((each) => each()));
      return true;
    };
    const lose = (): void => void later(() => this.fail(new Closed("the connection was lost")));
    this.socket = dial({ write: (bytes) => later(() => this.read(bytes)), end: lose, reset: lose, setReading() {} });
  }

  async open({ user, password, vhost, connectionName }: Login): Promise<void> {
    if (!this.socket) throw new Closed("failed to connect");
    const clientProperties: FieldTable = new Map([
      ["capabilities", { type: "F", value: new Map(CAPABILITIES.map((name) => [name, { type: "t", value: true }])) }],
      ["connection_name", textField(connectionName)],
    ]);
    await this.expect(() => this.socket!.receive(Uint8Array.from(PROTOCOL_HEADER)));
    const response = `\0${user}\0${password}`;
    const tune = await this.ask<"connection.tune">("connection.start-ok", {
      clientProperties,
      mechanism: "PLAIN",
      response,
    });
    this.frameMax = tune.frameMax;
    this.send("connection.tune-ok", { channelMax: tune.channelMax, frameMax: tune.frameMax });
    await this.ask("connection.open", { vhost });
    await this.ask("channel.open", {});
  }

  ask<Reply extends MethodName = MethodName, Name extends MethodName = MethodName>(
    name: Name,
    fields: Fields<Name>,
  ): Promise<Method<Reply>> {
    return this.expect(() => this.send(name, fields)) as Promise<Method<Reply>>;
  }

  /** Fields that are left out are zero. */
  send<Name extends MethodName>(name: Name, fields: Fields<Name>, content?: Content): void {
    if (this.isOver) return;
    const zeros = Object.entries<keyof typeof ZEROS>(METHODS[name][2]).map(([field, domain]) => [field, ZEROS[domain]]);
    const channel = name.startsWith("connection.") ? 0 : 1;
    const writer = new ByteWriter();
    writeMethodFrame(writer, channel, { ...Object.fromEntries(zeros), ...fields, name } as Method);
    if (content) writeContentFrames(writer, channel, content.properties, content.body, this.frameMax);
    this.socket?.receive(writer.finish());
  }

  close(): void {
    this.send("connection.close", { replyCode: 200 });
    this.isOver = true;
    this.socket?.closed();
  }

  private expect(request: () => void): Promise<Method> {
    return new Promise((resolve, reject) => {
      this.awaited = { resolve, reject };
      request();
    });
  }

  private fail(error: Closed): void {
    const { awaited } = this;
    this.awaited = undefined;
    if (awaited) awaited.reject(error);
    else if (!this.isOver) this.onClosed(error);
  }

  private read(bytes: Uint8Array): void {
    const { parser } = this;
    parser.push(bytes);
    while (!this.isOver && parser.next(Infinity) === "frame") {
      const { type, payload } = parser;
      if (type === FRAME_METHOD) this.handle(readArguments(payload, readMethodName(payload)!));
      else if (type !== FRAME_HEARTBEAT) this.readContent();
    }
  }

  private readContent(): void {
    const { type, payload } = this.parser;
    const partial = this.partial!;
    if (type === FRAME_HEADER) {
      payload.uint32();
      partial.missing = payload.uint64();
      partial.properties = payload.copy(payload.remaining);
    } else {
      partial.missing -= payload.remaining;
      partial.parts.push(payload.copy(payload.remaining));
    }
    if (partial.missing === 0)
      this.onMethod(partial.method, { properties: partial.properties!, body: concatBytes(partial.parts) });
  }

  private handle(method: Method): void {
    switch (method.name) {
      case "basic.deliver":
        return void (this.partial = { method, parts: [], missing: 0 });
      case "basic.ack":
      case "basic.nack":
        return this.onMethod(method);
      case "basic.cancel":
        return this.fail(new Closed("its source queue was deleted"));
      case "channel.close":
      case "connection.close":
        this.send(`${method.name}-ok`, {});
        return this.fail(new Closed(method.replyText, method.replyCode));
      default: {
        const { awaited } = this;
        this.awaited = undefined;
        awaited?.resolve(method);
      }
    }
  }
}
