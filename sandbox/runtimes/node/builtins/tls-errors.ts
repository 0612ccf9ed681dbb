import type { TlsAnswer } from "../../../kernel/tls/protocol";
import { coversHost, type Identity, isAddress, type NameParts, valuesOf } from "../../../x509/identity";
import { running } from "../running";
import { buffer } from "./buffer";

export interface PeerCertificate {
  subject?: Record<string, string | string[]>;
  subjectaltname?: string;
}

const FILE_ERRORS = {
  "no-certificate": ["0480006C", "PEM routines", "no start line", "ERR_OSSL_PEM_NO_START_LINE"],
  "no-key": ["1E08010C", "DECODER routines", "unsupported", "ERR_OSSL_UNSUPPORTED"],
  password: ["1C800064", "Provider routines", "bad decrypt", "ERR_OSSL_BAD_DECRYPT"],
  "key-mismatch": ["05800074", "x509 certificate routines", "key values mismatch", "ERR_OSSL_X509_KEY_VALUES_MISMATCH"],
  malformed: ["04800064", "PEM routines", "bad base64 decode", "ERR_OSSL_PEM_BAD_BASE64_DECODE"],
} as const;
const SSL_LIBRARY = 0x0a000000;

function nameObject(parts: NameParts): Record<string, string | string[]> {
  const entries = parts.map(([type, value]) => [
    type,
    valuesOf(parts, type).length > 1 ? valuesOf(parts, type) : value,
  ]);
  return Object.assign(Object.create(null) as object, Object.fromEntries(entries) as Record<string, string | string[]>);
}

export function peerCertificateOf(identity: Identity): PeerCertificate & Record<string, unknown> {
  const { altNames, fingerprints } = identity;
  return {
    subject: nameObject(identity.subject),
    issuer: nameObject(identity.issuer),
    ...(altNames.length > 0 && { subjectaltname: altNames.map((parts) => parts.join(":")).join(", ") }),
    valid_from: identity.notBefore,
    valid_to: identity.notAfter,
    fingerprint: fingerprints.sha1,
    fingerprint256: fingerprints.sha256,
    serialNumber: identity.serial,
    raw: buffer.Buffer.from(identity.der, "base64"),
  };
}

export function checkServerIdentity(host: string, cert: PeerCertificate): Error | undefined {
  const altNames = (cert.subjectaltname?.split(", ") ?? []).map((name) => name.split(/:(.*)/, 2)) as NameParts;
  const commonNames = [cert.subject?.CN ?? []].flat();
  if (coversHost({ altNames, subject: commonNames.map((name) => ["CN", name]) }, host)) return undefined;
  let reason = "Cert does not contain a DNS name";
  if (isAddress(host)) reason = `IP: ${host} is not in the cert's list: ${valuesOf(altNames, "IP Address").join(", ")}`;
  else if (valuesOf(altNames, "DNS").length > 0)
    reason = `Host: ${host}. is not in the cert's altnames: ${cert.subjectaltname}`;
  else if (commonNames.length > 0) reason = `Host: ${host}. is not cert's CN: ${commonNames.join(",")}`;
  const error = new Error(`Hostname/IP does not match certificate's altnames: ${reason}`);
  return Object.assign(error, { code: "ERR_TLS_CERT_ALTNAME_INVALID", reason, host, cert });
}

export function flawError({ flaw, peer }: TlsAnswer, host: string): Error | undefined {
  if (flaw?.name.endsWith("_MISMATCH")) return checkServerIdentity(host, peerCertificateOf(peer!));
  return flaw && Object.assign(new Error(flaw.text), { code: flaw.name });
}

export function failureError(answer: TlsAnswer, host: string): Error {
  const failure = answer.failure!;
  if (failure.kind === "certificate") return flawError(answer, host)!;
  if (failure.kind === "protocol") {
    const { code, text: reason } = failure;
    const where = reason.includes("alert") ? "ssl3_read_bytes" : "ssl3_get_record";
    const number = (SSL_LIBRARY + code).toString(16).toUpperCase().padStart(8, "0");
    return Object.assign(new Error(`error:${number}:SSL routines:${where}:${reason}`), {
      library: "SSL routines",
      reason,
      code: `ERR_SSL_${reason.toUpperCase().replaceAll(" ", "_")}`,
    });
  }
  if (failure.problem === "unsupported") return running().unsupported(failure.text);
  const [number, library, reason, code] = FILE_ERRORS[failure.problem];
  return Object.assign(new Error(`error:${number}:${library}::${reason}`), { library, reason, code });
}
