import type { SourceLocation } from "../../events/values";
import type { Timer } from "../../time/clock";
import type { Certificate } from "../../x509";
import type { Identity } from "../../x509/identity";
import type { Kernel } from "../kernel";
import type { Caller } from "../network-stack";
import type { Socket } from "../socket";
import type { X509 } from "./library";
import { TLS_VERSIONS, type TlsFiles, type TlsVersion } from "./protocol";
import { type Alert, alertFor, alertRecord, type Message, messageRecord } from "./records";
import { packChain, RecordReader, unpackChain } from "./records";

export interface TlsServerOptions {
  files: TlsFiles;
  versions: TlsVersion[];
  clientCertificate: "none" | "optional" | "required";
  /** How many intermediate certificates a client's chain may have. */
  depth: number;
  timeoutMs: number;
  /** The socket is the caller's again, to attach to. */
  onOpen(version: TlsVersion, client: Identity | undefined): void;
  onAlert(from: "server" | "client", alert: Alert, reason?: string): void;
}

/** The server's side of one handshake. */
export class TlsServer {
  private readonly reader = new RecordReader();
  private readonly timer: Timer;
  private trusted: Certificate[] = [];
  private version: TlsVersion | undefined;
  private isOver = false;

  constructor(
    private readonly kernel: Kernel,
    private readonly socket: Socket,
    private readonly caller: Caller,
    private readonly options: TlsServerOptions,
  ) {
    const close = (): void => {
      this.timer.cancel();
      socket.close();
    };
    this.timer = kernel.clock.setTimer(options.timeoutMs, close);
    const attach = (x509: X509): void =>
      socket.attach({
        data: (bytes, source) => {
          if (!this.isOver) this.receive(x509, bytes, source);
          return true;
        },
        end: close,
        reset: close,
      });
    kernel.x509.load().then(attach, ({ message }: Error) => this.refuse("Internal Error", message));
  }

  private receive(x509: X509, bytes: Uint8Array, source: SourceLocation | undefined): void {
    const { kernel, reader, options } = this;
    reader.add(bytes);
    for (let record = reader.next(); record; record = this.isOver ? undefined : reader.next()) {
      if ("foreign" in record) {
        if (!this.version)
          kernel.emit({
            type: "tls.failed",
            at: kernel.clock.now(),
            pid: this.caller.pid,
            source,
            cause: "plain-client",
          });
        this.refuse("Unexpected Message", `{unsupported_record_type,${record.foreign}}`);
      } else if ("alert" in record) {
        options.onAlert("client", record.alert);
        this.hangUp();
      } else if (this.version) this.admit(x509, record.message, source);
      else this.greet(x509, record.message);
    }
  }

  private greet(x509: X509, { versions }: Message): void {
    const { files, clientCertificate, versions: own } = this.options;
    this.version = TLS_VERSIONS.findLast(
      (each) => own.includes(each) && Array.isArray(versions) && versions.includes(each),
    );
    if (!this.version) return this.refuse("Protocol Version");
    let chain: Certificate[];
    try {
      this.trusted = x509.certificatesIn(files.ca ?? "", { mayBeNone: true });
      chain = x509.readCredentials(files);
    } catch (error) {
      if (!(error instanceof x509.X509Error)) throw error;
      const reason = error.problem === "unsupported" ? `the simulation does not have ${error.message}` : error.message;
      return this.refuse("Handshake Failure", `the server's certificate or key cannot be used: ${reason}`);
    }
    if (chain.length === 0) return this.refuse("Handshake Failure", "the server has no certificate, or no key");
    // Erlang completes a lone certificate with its issuers, the root included.
    if (chain.length === 1) chain = x509.buildChain(chain, this.trusted);
    const wantsChain = clientCertificate !== "none";
    this.socket.write(messageRecord({ versions: [this.version], chain: packChain(chain), wantsChain }));
  }

  private admit(x509: X509, message: Message, source: SourceLocation | undefined): void {
    const { socket, options, version } = this;
    let client: Identity | undefined;
    try {
      const presented = options.clientCertificate === "none" ? [] : unpackChain(x509, message);
      const objection = presented[0] && this.objectionTo(x509, presented);
      if (objection) return this.refuse(objection);
      client = presented[0] && x509.identityOf(presented[0]);
    } catch (error) {
      return this.refuse("Bad Certificate", (error as Error).message);
    }
    if (!client && options.clientCertificate === "required") {
      if (version === "TLSv1.3") return this.refuse("Certificate required", "certificate_required");
      return this.refuse("Handshake Failure", "no_client_certificate_provided");
    }
    this.isOver = true;
    this.timer.cancel();
    socket.putBack(this.reader.rest, source);
    socket.write(messageRecord({}));
    options.onOpen(version!, client);
  }

  private objectionTo(x509: X509, presented: Certificate[]): Alert | undefined {
    const { kernel, trusted } = this;
    const time = { nowMs: kernel.clock.now(), isVirtualTime: kernel.pace.virtualTime };
    const [flaw] = x509.flawsOf(presented, { ...time, trusted, purpose: "clientAuth" });
    if (flaw) return flaw.name === "DEPTH_ZERO_SELF_SIGNED_CERT" ? "Bad Certificate" : alertFor(flaw.name);
    return x509.buildChain(presented, trusted).length - 2 > this.options.depth ? "Handshake Failure" : undefined;
  }

  private refuse(alert: Alert, reason?: string): void {
    this.options.onAlert("server", alert, reason);
    this.socket.write(alertRecord(alert));
    this.hangUp();
  }

  /** It goes on reading until the client closes or the time is up, since a reset could overtake the alert. */
  private hangUp(): void {
    this.isOver = true;
    this.socket.shutdown();
  }
}
