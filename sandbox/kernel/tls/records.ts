// The handshake's bytes. They travel on the connection itself, so they pass through any proxy.
//
//   client: hello      its versions
//   server: hello      the version, its chain, and whether it wants the client's
//   client: chain      which may be empty
//   server: finished   or, at any point and from either side, an alert
//
// Records begin as those of TLS do, so that a peer that expects something else fails as it really would. After the
// last, the bytes are the application's own, and are not encrypted.

import { fromBase64, toBase64 } from "../../bytes/base64";
import { concatBytes, decodeText, encodeText } from "../../bytes/text";
import type { Certificate } from "../../x509";
import type { FlawName } from "../../x509/flaws";
import type { X509 } from "./library";
import type { TlsVersion } from "./protocol";

const [ALERT, HANDSHAKE, MAJOR_VERSION] = [21, 22, 3];
const FATAL = 2;
const HEADER_BYTES = 5;
const MAX_RECORD_BYTES = 256 * 1024;
const MAX_PRESENTED = 10;

/** By the name that RabbitMQ logs: the number, and OpenSSL's words for having received it. */
export const ALERTS = {
  "Unexpected Message": [10, "sslv3 alert unexpected message"],
  "Handshake Failure": [40, "sslv3 alert handshake failure"],
  "Bad Certificate": [42, "sslv3 alert bad certificate"],
  "Unsupported Certificate": [43, "sslv3 alert unsupported certificate"],
  "Certificate Expired": [45, "sslv3 alert certificate expired"],
  "Unknown CA": [48, "tlsv1 alert unknown ca"],
  "Protocol Version": [70, "tlsv1 alert protocol version"],
  "Internal Error": [80, "tlsv1 alert internal error"],
  "Certificate required": [116, "tlsv13 alert certificate required"],
} as const;
export type Alert = keyof typeof ALERTS;

export interface Message {
  versions?: TlsVersion[];
  chain?: string[];
  wantsChain?: boolean;
}

/** `foreign` is something else than TLS. */
export type TlsRecord = { message: Message } | { alert: Alert } | { foreign: number };

function record(type: number, body: Uint8Array): Uint8Array {
  return concatBytes([Uint8Array.of(type, MAJOR_VERSION, body.length >> 16, body.length >> 8, body.length), body]);
}

export function messageRecord(message: Message): Uint8Array {
  // The empty line makes an HTTP server answer, as it does to real TLS.
  return record(HANDSHAKE, encodeText(`${JSON.stringify(message)}\r\n\r\n`));
}

export function alertRecord(alert: Alert): Uint8Array {
  return record(ALERT, Uint8Array.of(FATAL, ALERTS[alert][0]));
}

export function alertFor(flaw: FlawName): Alert {
  if (flaw === "CERT_HAS_EXPIRED") return "Certificate Expired";
  if (flaw === "INVALID_PURPOSE") return "Unsupported Certificate";
  return /^UNABLE_TO|SELF_SIGNED/.test(flaw) ? "Unknown CA" : "Bad Certificate";
}

export function packChain(chain: Certificate[]): string[] {
  return chain.slice(0, MAX_PRESENTED).map(({ der }) => toBase64(der));
}

/** Any program can write to a socket, so this may throw anything. */
export function unpackChain(x509: X509, { chain = [] }: Message): Certificate[] {
  return chain.slice(0, MAX_PRESENTED).map((der) => x509.parseCertificate(fromBase64(der)));
}

export class RecordReader {
  /** What has come and is not yet a whole record. */
  rest: Uint8Array = new Uint8Array();

  add(bytes: Uint8Array): void {
    this.rest = concatBytes([this.rest, bytes]);
  }

  next(): TlsRecord | undefined {
    const { rest } = this;
    if (rest.length < HEADER_BYTES) return undefined;
    const foreign = { foreign: rest[0]! };
    const end = HEADER_BYTES + ((rest[2]! << 16) | (rest[3]! << 8) | rest[4]!);
    if ((rest[0] !== ALERT && rest[0] !== HANDSHAKE) || rest[1] !== MAJOR_VERSION || end > MAX_RECORD_BYTES)
      return foreign;
    if (rest.length < end) return undefined;
    const body = rest.subarray(HEADER_BYTES, end);
    this.rest = rest.subarray(end);
    if (rest[0] === ALERT) {
      const alert = (Object.keys(ALERTS) as Alert[]).find((name) => ALERTS[name][0] === body[1]);
      return alert ? { alert } : foreign;
    }
    try {
      return { message: { ...(JSON.parse(decodeText(body)) as Message) } };
    } catch {
      return foreign;
    }
  }
}
