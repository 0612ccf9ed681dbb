import { Option } from "commander";
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Server } from "node:net";
import { createSecureContext, createServer, type PeerCertificate, type TLSSocket } from "node:tls";
import type { PeerTls } from "../../sandbox/broker";
import { type CertificateLogin, clientOf, LOGIN_SOURCES } from "../../sandbox/containers/rabbitmq/certificate-login";
import type { NameParts } from "../../sandbox/x509/identity";
import { parsePort } from "../options";
import { UserError } from "../user-error";

export interface TlsOptions {
  tlsCert?: string;
  tlsKey?: string;
  tlsPort?: number;
  tlsCa?: string;
  tlsClientCert?: "optional" | "required";
  tlsLoginFrom?: CertificateLogin["from"];
}

/** Makes a server that hands on each client that it has let in. */
export type SecureServer = (accept: (socket: TLSSocket, tls: PeerTls) => void) => Server;

export const TLS_OPTIONS = [
  new Option("--tls-cert <file>", "also listen with TLS, with this certificate (PEM)"),
  new Option("--tls-key <file>", "its private key, unless that is in the same file"),
  new Option("--tls-port <port>", "the TLS port (default: just below --port)").argParser(parsePort),
  new Option("--tls-ca <file>", "ask clients for a certificate that this CA has signed, and offer EXTERNAL"),
  new Option("--tls-client-cert <rule>", "whether clients must have one (default: required)").choices([
    "required",
    "optional",
  ]),
  new Option("--tls-login-from <field>", "what names the user for EXTERNAL (default: distinguished_name)").choices(
    LOGIN_SOURCES,
  ),
];

const HANDSHAKE_TIMEOUT_MS = 5000;

function readPem(option: string, file: string, check: (pem: Buffer) => unknown): Buffer {
  try {
    const pem = readFileSync(file);
    if (!pem.includes("-----BEGIN")) throw new Error("it is not a PEM file");
    if (option === "--tls-key" && pem.includes("ENCRYPTED"))
      throw new Error("it has a pass phrase. `openssl pkey` writes a copy without one");
    check(pem);
    return pem;
  } catch (error) {
    throw new UserError(`cannot use ${file} for ${option}: ${(error as Error).message}`);
  }
}

function partsOf(name: PeerCertificate["subject"] | undefined): NameParts {
  const entries = Object.entries(name ?? {}) as [string, string | string[]][];
  return entries.flatMap(([type, values]) => [values].flat().map((value): NameParts[number] => [type, value]));
}

function describe(socket: TLSSocket, from: CertificateLogin["from"]): PeerTls {
  const { subject, issuer, subjectaltname } = socket.getPeerCertificate();
  const altNames = (subjectaltname?.split(", ") ?? []).map((name) => name.split(/:(.*)/, 2)) as NameParts;
  return {
    version: socket.getProtocol() ?? "",
    cipher: socket.getCipher().name,
    client: socket.authorized
      ? clientOf({ subject: partsOf(subject), issuer: partsOf(issuer), altNames }, { from })
      : undefined,
  };
}

/** Undefined if no TLS is asked for. */
export function secureServerOf(options: TlsOptions): SecureServer | undefined {
  const { tlsCert, tlsKey, tlsPort, tlsCa, tlsClientCert, tlsLoginFrom } = options;
  if (tlsCa === undefined && (tlsClientCert ?? tlsLoginFrom))
    throw new UserError("--tls-client-cert and --tls-login-from need --tls-ca.");
  if (tlsCert === undefined) {
    if ((tlsKey ?? tlsPort ?? tlsCa) === undefined) return undefined;
    throw new UserError("TLS needs the broker's certificate. Give it with --tls-cert.");
  }
  const cert = readPem("--tls-cert", tlsCert, (pem) => new X509Certificate(pem));
  const key = readPem("--tls-key", tlsKey ?? tlsCert, (pem) => createSecureContext({ cert, key: pem }));
  const ca = tlsCa === undefined ? undefined : readPem("--tls-ca", tlsCa, (pem) => new X509Certificate(pem));
  const asking = { requestCert: ca !== undefined, rejectUnauthorized: tlsClientCert !== "optional" };
  const complain = (reason: string): void => console.error(`A TLS handshake failed: ${reason}`);

  return (accept) =>
    createServer({ cert, key, ca, ...asking, noDelay: true, handshakeTimeout: HANDSHAKE_TIMEOUT_MS }, (socket) => {
      // A certificate that is optional must still be good.
      if (socket.authorized || !socket.getPeerX509Certificate())
        return accept(socket, describe(socket, tlsLoginFrom ?? "distinguished_name"));
      complain(String(socket.authorizationError));
      socket.destroy();
    }).on("tlsClientError", (error: Error & { reason?: string }, socket) => {
      // A health check connects and leaves, which is no failure.
      const reason = error.reason ?? socket.authorizationError;
      if (reason) complain(String(reason));
      socket.destroy();
    });
}
