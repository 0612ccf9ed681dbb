import type { TlsTrouble } from "../../events/tls-events";
import type { Certificate } from "../../x509";
import { type FlawName, FLAWS } from "../../x509/flaws";
import { hostNamesOf, oneLine, valuesOf } from "../../x509/identity";
import type { Kernel } from "../kernel";
import type { X509 } from "./library";
import { CIPHERS, type HandshakeOptions, type TlsAnswer, type TlsEffect, type TlsFailure } from "./protocol";
import { type Alert, alertFor, alertRecord, ALERTS, type Message, messageRecord } from "./records";
import { packChain, RecordReader, unpackChain } from "./records";

/** OpenSSL numbers an alert that it has received from here. */
const ALERT_REASONS = 1000;
const WRONG_VERSION = { kind: "protocol", code: 267, text: "wrong version number" } as const;
const NOTHING = new Uint8Array();

const isAboutName = (flaw: FlawName): boolean => flaw.endsWith("_MISMATCH");

function causeOfFlaw(flaw: FlawName): TlsTrouble["cause"] {
  if (isAboutName(flaw)) return "wrong-name";
  if (flaw === "DEPTH_ZERO_SELF_SIGNED_CERT") return "self-signed";
  if (flaw === "CERT_HAS_EXPIRED" || flaw === "CERT_NOT_YET_VALID") return "dates";
  if (/MISSING|WITHOUT|NOT_CRITICAL/.test(flaw)) return "strict";
  return /^UNABLE_TO|SELF_SIGNED|SIGNATURE/.test(flaw) ? "unknown-ca" : "unfit";
}

/** The client's side of one handshake, for a process. protocol.ts explains the conversation. */
export class TlsClient {
  private readonly reader = new RecordReader();
  private readonly state: Omit<TlsAnswer, "type" | "socket" | "data" | "unread"> = { stage: "greeting" };
  private output: Uint8Array = NOTHING;
  private trusted: Certificate[] = [];
  private chain: Certificate[] = [];

  constructor(
    private readonly kernel: Kernel,
    private readonly pid: number,
    private readonly effect: TlsEffect,
    private readonly answer: (answer: TlsAnswer) => void,
  ) {
    this.step((x509) => this.start(x509));
  }

  receive(bytes: Uint8Array): void {
    this.step((x509) => {
      if (this.state.stage !== "open" && this.state.stage !== "failed") this.reader.add(bytes);
      while (this.state.stage !== "open" && this.state.stage !== "failed") {
        const record = this.reader.next();
        if (!record) break;
        if ("foreign" in record) this.fail(WRONG_VERSION, { cause: "plain-port" });
        else if ("alert" in record) this.alerted(record.alert);
        else if (this.state.stage === "greeting") this.judge(x509, record.message, this.effect.handshake!);
        else this.state.stage = "open";
      }
    });
  }

  /** Each step gets exactly one answer. */
  private step(work: (x509: X509) => void): void {
    const attempt = (x509: X509): void => {
      try {
        work(x509);
      } catch (error) {
        if (!(error instanceof x509.X509Error)) return this.fail(WRONG_VERSION, { cause: "plain-port" });
        const { problem, message: text } = error;
        if (problem === "unsupported") return this.lack(text);
        this.fail({ kind: "files", problem, text }, { cause: "client-files", detail: text });
      }
    };
    void this.kernel.x509
      .load()
      .then(attempt, ({ message }: Error) => this.lack(`certificates (${message})`))
      .then(() => {
        const unread = this.state.stage === "open" ? this.reader.rest.length : 0;
        this.answer({ type: "tls", socket: this.effect.socket, data: this.output, unread, ...this.state });
        this.output = NOTHING;
      });
  }

  private start(x509: X509): void {
    const { files, handshake } = this.effect;
    if (files.ca !== undefined) this.trusted = x509.certificatesIn(files.ca, { mayBeNone: handshake !== undefined });
    this.chain = x509.readCredentials(files);
    if (handshake) this.output = messageRecord({ versions: handshake.versions });
    else this.state.stage = "open";
  }

  private judge(x509: X509, hello: Message, { host, verifies, reports, strict, partialChain }: HandshakeOptions): void {
    const { state, trusted, kernel } = this;
    const presented = unpackChain(x509, hello);
    const version = hello.versions![0]!;
    const peer = x509.identityOf(presented[0]!);
    const time = { nowMs: kernel.clock.now(), isVirtualTime: kernel.pace.virtualTime };
    const flaws = x509.flawsOf(presented, { ...time, trusted, purpose: "serverAuth", host, strict, partialChain });
    const flaw = (reports === "last" && flaws.findLast(({ name }) => !isAboutName(name))) || flaws[0];
    Object.assign(state, { version, cipher: CIPHERS[version], peer });
    if (flaw) state.flaw = { name: flaw.name, code: FLAWS[flaw.name][0], text: FLAWS[flaw.name][1] };
    if (flaw && verifies) {
      if (reports === "first") this.output = alertRecord(alertFor(flaw.name));
      const { subject, issuer, notBefore, notAfter } = x509.identityOf(flaw.certificate);
      const names = [...hostNamesOf(peer), ...valuesOf(peer.altNames, "IP Address")];
      const certificate = { subject: oneLine(subject), issuer: oneLine(issuer), notBefore, notAfter, names };
      const trouble = { cause: causeOfFlaw(flaw.name), detail: FLAWS[flaw.name][1], trustsNone: trusted.length === 0 };
      return this.fail({ kind: "certificate" }, { ...trouble, host, certificate });
    }
    // OpenSSL completes a lone certificate with the issuers that it trusts.
    const chain = this.chain.length === 1 ? x509.buildChain(this.chain, trusted) : this.chain;
    this.output = messageRecord({ chain: hello.wantsChain ? packChain(chain) : [] });
    state.stage = version === "TLSv1.3" ? "writable" : "presenting";
  }

  private alerted(alert: Alert): void {
    const [code, text] = ALERTS[alert];
    const early = alert === "Protocol Version" ? "version" : "broker-files";
    const late = this.chain.length === 0 ? "no-client-certificate" : "client-rejected";
    const cause = this.state.stage === "greeting" ? early : late;
    this.fail({ kind: "protocol", code: ALERT_REASONS + code, text }, { cause, detail: alert });
  }

  private fail(failure: TlsFailure, trouble: TlsTrouble): void {
    const { kernel, pid } = this;
    Object.assign(this.state, { stage: "failed", failure });
    kernel.emit({ type: "tls.failed", at: kernel.clock.now(), pid, source: this.effect.source, ...trouble });
  }

  /** The runtime reports it, as it does whatever else the sandbox lacks. */
  private lack(text: string): void {
    Object.assign(this.state, { stage: "failed", failure: { kind: "files", problem: "unsupported", text } });
  }
}
