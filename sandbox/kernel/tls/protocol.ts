// How a process has the machine shake hands for it.
//
// The process opens a conversation under a socket number of its own, with a `tls` effect. It writes each answer's bytes
// to its real connection, and passes what comes back to the conversation with `send`, until the stage is `open`. The
// machine never touches that connection, so a library may just as well keep its bytes in memory.

import type { SourceLocation } from "../../events/values";
import type { Credentials } from "../../x509";
import type { X509Problem } from "../../x509/errors";
import type { FlawName } from "../../x509/flaws";
import type { Identity } from "../../x509/identity";

export const TLS_VERSIONS = ["TLSv1.2", "TLSv1.3"] as const;
export type TlsVersion = (typeof TLS_VERSIONS)[number];

/** What OpenSSL and RabbitMQ would agree on. Nothing is encrypted with it. */
export const CIPHERS: Record<TlsVersion, string> = {
  "TLSv1.2": "ECDHE-RSA-AES256-GCM-SHA384",
  "TLSv1.3": "TLS_AES_256_GCM_SHA384",
};

export interface TlsFiles extends Credentials {
  /** The certificates to trust. */
  ca?: string;
}

export interface HandshakeOptions {
  versions: TlsVersion[];
  /** The name that the server's certificate must have, if any. */
  host?: string;
  /** Whether a flaw ends the handshake. */
  verifies: boolean;
  /** OpenSSL stops at the first flaw, and tells the server. A client that lets it go on is left with the last. */
  reports: "first" | "last";
  strict?: boolean;
  partialChain?: boolean;
}

/** Without `handshake`, the files are only checked. */
export interface TlsEffect {
  type: "tls";
  socket: number;
  files: TlsFiles;
  handshake?: HandshakeOptions;
  source?: SourceLocation;
}

export interface TlsFlaw {
  name: FlawName;
  code: number;
  text: string;
}

export type TlsFailure =
  | { kind: "files"; problem: X509Problem; text: string }
  /** The answer's `flaw` says why. */
  | { kind: "certificate" }
  /** One of OpenSSL's own reasons, such as `wrong version number`. */
  | { kind: "protocol"; code: number; text: string };

export interface TlsAnswer {
  type: "tls";
  socket: number;
  /** In TLS 1.3 a client is `writable`, and believes itself connected, before the server has judged its certificate. */
  stage: "greeting" | "presenting" | "writable" | "open" | "failed";
  /** For the server. */
  data: Uint8Array;
  /** So many bytes, at the end of those last passed, came after the handshake. */
  unread: number;
  version?: TlsVersion;
  cipher?: string;
  peer?: Identity;
  flaw?: TlsFlaw;
  failure?: TlsFailure;
}
