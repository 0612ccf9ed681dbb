import type { EventsOf } from "./broker-events";

export interface TlsTrouble {
  cause:
    // The client does not believe the server.
    | "unknown-ca"
    | "self-signed"
    | "wrong-name"
    | "dates"
    | "strict"
    | "unfit"
    // The server does not believe the client.
    | "no-client-certificate"
    | "client-rejected"
    // They do not get that far.
    | "plain-port"
    | "plain-client"
    | "version"
    | "client-files"
    | "broker-files";
  /** OpenSSL's words for a flaw, the name of an alert, or what is wrong with a file. */
  detail?: string;
  /** The name that the client expected. */
  host?: string;
  /** The one with the flaw, and the names of the server's own. */
  certificate?: { subject: string; issuer: string; notBefore: string; notAfter: string; names: string[] };
  /** The client was given no CA. */
  trustsNone?: boolean;
}

export type TlsEvent = EventsOf<{
  /** A server cannot tell who called through a proxy, so `pid` may be missing. */
  "tls.failed": { pid?: number } & TlsTrouble;
}>;
