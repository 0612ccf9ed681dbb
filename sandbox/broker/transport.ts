import type { SourceLocation } from "../events/values";

/** The broker's way out to one client. */
export interface Transport {
  /** The bytes now belong to the transport. False asks the broker to hold deliveries until `drained`. */
  write(bytes: Uint8Array): boolean;
  /** Like `write`, but the parts still belong to the broker and must not be changed. It spares copying large bodies. */
  writeShared?(parts: Uint8Array[]): boolean;
  /** Closes after what was written. */
  end(): void;
  /** Closes at once, as a TCP reset does. */
  reset(): void;
  /** While false, the transport should stop handing the broker bytes. */
  setReading(reading: boolean): void;
}

export interface PeerTls {
  version: string;
  cipher: string;
  /** From a certificate that has been verified. */
  client?: { subject: string; issuer: string; userName: string | undefined };
}

export interface Peer {
  host: string;
  port: number;
  loopback: boolean;
  tls?: PeerTls;
  /** On a learner's machine: the program's file and its process. */
  label?: string;
  pid?: number;
  /** A part of the broker itself, such as a shovel, which needs no login and no permission. */
  isInternal?: boolean;
}

/** One client's way in to the broker. Output is written by the time each call returns. */
export interface BrokerSocket {
  /** The bytes now belong to the broker. `source` is copied to the events that they cause. */
  receive(bytes: Uint8Array, source?: SourceLocation): void;
  drained(): void;
  closed(): void;
}
