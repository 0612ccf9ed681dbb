// The client's side of TLS. The machine makes the handshake, as kernel/tls/protocol.ts explains. Nothing is encrypted.

import { decodeText } from "../../../bytes/text";
import { TLS_VERSIONS, type TlsAnswer, type TlsFiles, type TlsVersion } from "../../../kernel/tls/protocol";
import { invalidArgument } from "../errors";
import { running } from "../running";
import { callingLine } from "../stack";
import { asBuffer } from "./buffer";
import { fs } from "./fs";
import { type Done, readAddress, Socket } from "./net";
import { checkServerIdentity, failureError, flawError, type PeerCertificate, peerCertificateOf } from "./tls-errors";

interface ContextOptions {
  ca?: unknown;
  cert?: unknown;
  key?: unknown;
  pfx?: unknown;
  passphrase?: string;
  minVersion?: string;
  maxVersion?: string;
  secureProtocol?: string;
}

interface TlsOptions extends ContextOptions {
  host?: string;
  port?: number;
  servername?: string;
  socket?: unknown;
  secureContext?: SecureContext;
  rejectUnauthorized?: boolean;
  checkServerIdentity?: (host: string, cert: PeerCertificate) => Error | undefined;
}

function pemText(name: string, option: unknown): string | undefined {
  if (!option) return undefined;
  const texts = [option].flat().map((each: unknown) => {
    const pem = (each as { pem?: unknown } | undefined)?.pem ?? each;
    if (typeof pem === "string") return pem;
    if (pem instanceof Uint8Array) return decodeText(pem);
    throw invalidArgument(`"options.${name}"`, "of type string or an instance of Buffer, TypedArray, or DataView", pem);
  });
  return texts.join("\n");
}

/** No public authority is trusted, since no public server can be reached. */
function usualAuthorities(): string | undefined {
  const path = running().process.env.NODE_EXTRA_CA_CERTS;
  return path && fs.existsSync(path) ? String(fs.readFileSync(path, "utf8")) : undefined;
}

class SecureContext {
  readonly files: TlsFiles;
  readonly versions: TlsVersion[];

  constructor({
    ca,
    cert,
    key,
    pfx,
    passphrase,
    minVersion = "",
    maxVersion = "TLSv1.3",
    secureProtocol,
  }: ContextOptions = {}) {
    if (pfx) throw running().unsupported("The pfx option", "Give cert and key as PEM instead.");
    const password = typeof passphrase === "string" ? passphrase : undefined;
    this.files = {
      ca: pemText("ca", ca) ?? usualAuthorities(),
      cert: pemText("cert", cert),
      key: pemText("key", key),
      password,
    };
    const only = /^TLSv1(_\d)?/.exec(secureProtocol ?? "")?.[0].replace("_", ".");
    this.versions = TLS_VERSIONS.filter((each) => each >= (only ?? minVersion) && each <= (only ?? maxVersion));
  }
}

class TLSSocket extends Socket {
  readonly encrypted = true;
  readonly alpnProtocol = false;
  authorized = false;
  authorizationError: string | null = null;
  secureConnecting = true;

  readonly #options: TlsOptions;
  readonly #host: string;
  readonly #rejects: boolean;
  /** What the server has sent and the machine has not yet seen. Null is the end. */
  readonly #waiting: (Buffer | null)[] = [];
  #conversation: number | undefined;
  /** What the machine is about to answer. */
  #asked: Uint8Array | undefined;
  #answer: TlsAnswer | undefined;

  constructor(options: TlsOptions) {
    super(options);
    if (options instanceof Socket || options.socket) throw running().unsupported("TLS over an existing socket");
    const { files, versions } = options.secureContext ?? new SecureContext(options);
    this.#options = options;
    this.#host = options.servername || options.host || "localhost";
    this.#rejects =
      (options.rejectUnauthorized ?? running().process.env.NODE_TLS_REJECT_UNAUTHORIZED !== "0") !== false;
    const host = options.checkServerIdentity ? undefined : this.#host;
    const handshake = { versions, host, verifies: this.#rejects, reports: "last" } as const;
    const source = callingLine();
    this.once("connect", () => {
      const socket = running().sockets.open((input) => input.type === "tls" && this.#take(input));
      this.#conversation = socket;
      this.#expect(new Uint8Array());
      running().emit({ type: "tls", socket, files, handshake, source });
    });
  }

  getPeerCertificate(): PeerCertificate {
    return this.#answer?.peer ? peerCertificateOf(this.#answer.peer) : {};
  }

  getProtocol(): string | null {
    return this.#answer?.version ?? null;
  }

  getCipher(): object | undefined {
    return this.#answer?.cipher ? { name: this.#answer.cipher, version: this.#answer.version } : undefined;
  }

  isSessionReused(): boolean {
    return false;
  }

  protected override arrive(chunk: Buffer | null): void {
    if (this.#answer?.stage === "open") return super.arrive(chunk);
    this.#waiting.push(chunk);
    this.#passOn();
  }

  override _write(chunk: Buffer, encoding: BufferEncoding, done: Done): void {
    if (this.secureConnecting) this.once("secure", () => super._write(chunk, encoding, done));
    else super._write(chunk, encoding, done);
  }

  override _final(done: Done): void {
    if (this.secureConnecting) this.once("secure", () => super._final(done));
    else super._final(done);
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#endConversation();
    super._destroy(error, done);
  }

  #expect(asked: Uint8Array): void {
    this.#asked = asked;
    running().loop.handles.add(this.#waiting);
  }

  #endConversation(): void {
    running().loop.handles.delete(this.#waiting);
    if (this.#conversation !== undefined) running().sockets.close(this.#conversation);
  }

  #passOn(): void {
    const chunk = this.#asked || this.destroyed ? undefined : this.#waiting.shift();
    if (chunk) {
      this.#expect(chunk);
      running().sockets.send(this.#conversation!, chunk, undefined);
    } else if (chunk === null && this.secureConnecting) {
      const error = new Error("Client network socket disconnected before secure TLS connection was established");
      this.destroy(Object.assign(error, { code: "ECONNRESET", host: this.#options.host, port: this.#options.port }));
    } else if (chunk === null) super.arrive(null);
  }

  #take(answer: TlsAnswer): void {
    const asked = this.#asked!;
    [this.#answer, this.#asked] = [answer, undefined];
    running().loop.handles.delete(this.#waiting);
    if (answer.failure) return void this.destroy(failureError(answer, this.#host));
    if (answer.data.length > 0) super._write(asBuffer(answer.data), "binary", () => {});
    if (this.secureConnecting && (answer.stage === "writable" || answer.stage === "open")) this.#announce(answer);
    if (answer.stage !== "open" || this.destroyed) return this.#passOn();
    this.#endConversation();
    if (answer.unread > 0) super.arrive(asBuffer(asked.subarray(-answer.unread)));
    for (const chunk of this.#waiting.splice(0)) super.arrive(chunk);
  }

  #announce(answer: TlsAnswer): void {
    const error: (Error & { code?: string }) | undefined =
      flawError(answer, this.#host) ?? this.#options.checkServerIdentity?.(this.#host, this.getPeerCertificate());
    if (error && this.#rejects) return void this.destroy(error);
    this.authorized = !error;
    this.authorizationError = error ? (error.code ?? error.message) : null;
    this.secureConnecting = false;
    this.emit("secure");
    this.emit("secureConnect");
  }
}

/** Takes `(options)` or `(port, host, options)`, either with a callback last. */
function connect(...args: unknown[]): Socket {
  const more = args.slice(1).find((argument) => typeof argument === "object");
  const { callback, ...options } = { ...readAddress(args), ...more };
  const socket = new TLSSocket(options);
  if (callback) socket.once("secureConnect", callback);
  return socket.connect(options);
}

export const tls = {
  connect,
  TLSSocket,
  checkServerIdentity,
  createSecureContext: (options?: ContextOptions) => new SecureContext(options),
  rootCertificates: Object.freeze([]),
  DEFAULT_MIN_VERSION: "TLSv1.2",
  DEFAULT_MAX_VERSION: "TLSv1.3",
};
