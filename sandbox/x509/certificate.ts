import { sha1 } from "@noble/hashes/legacy.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { CertificationRequest } from "@peculiar/asn1-csr";
import { AsnConvert } from "@peculiar/asn1-schema";
import * as asn from "@peculiar/asn1-x509";
import { toBase64 } from "../bytes/base64";
import { formatTime } from "../time/format-time";
import { reading, X509Error } from "./errors";
import { altNamesOf, type ExtensionValues, readExtensions } from "./extensions";
import type { Identity } from "./identity";
import { partsOf } from "./names";
import { blocksIn } from "./pem";
import { numberIn } from "./rsa";
import type { Signed } from "./signatures";

export const EXTENSION_REQUEST = "1.2.840.113549.1.9.14";

/** A certificate signing request. A certificate has all of this too. */
export interface Request extends Signed, ExtensionValues {
  der: Uint8Array;
  subject: asn.Name;
  publicKey: asn.SubjectPublicKeyInfo;
  extensions: asn.Extension[];
}

export interface Certificate extends Request {
  version: number;
  serial: bigint;
  issuer: asn.Name;
  notBeforeMs: number;
  notAfterMs: number;
}

export function parseCertificate(der: Uint8Array): Certificate {
  return reading("certificate", () => {
    const { tbsCertificate: body, ...signed } = AsnConvert.parse(der, asn.Certificate);
    const extensions = Array.from(body.extensions ?? []);
    return {
      der,
      version: body.version + 1,
      serial: numberIn(body.serialNumber),
      subject: body.subject,
      issuer: body.issuer,
      publicKey: body.subjectPublicKeyInfo,
      notBeforeMs: body.validity.notBefore.getTime().getTime(),
      notAfterMs: body.validity.notAfter.getTime().getTime(),
      extensions,
      ...readExtensions(extensions),
      content: new Uint8Array(signed.tbsCertificateRaw!),
      algorithm: signed.signatureAlgorithm.algorithm,
      signature: new Uint8Array(signed.signatureValue),
    };
  });
}

export function parseRequest(der: Uint8Array): Request {
  return reading("certificate request", () => {
    const { certificationRequestInfo: body, ...signed } = AsnConvert.parse(der, CertificationRequest);
    const asked = Array.from(body.attributes ?? []).find(({ type }) => type === EXTENSION_REQUEST)?.values[0];
    const extensions = asked ? Array.from(AsnConvert.parse(asked, asn.Extensions)) : [];
    return {
      der,
      subject: body.subject,
      publicKey: body.subjectPKInfo,
      extensions,
      ...readExtensions(extensions),
      content: new Uint8Array(signed.certificationRequestInfoRaw!),
      algorithm: signed.signatureAlgorithm.algorithm,
      signature: new Uint8Array(signed.signature),
    };
  });
}

/** At least one, unless `mayBeNone`. */
export function certificatesIn(text: string, { mayBeNone = false } = {}): Certificate[] {
  const blocks = blocksIn(text, /^CERTIFICATE$/);
  if (blocks.length === 0 && !mayBeNone) throw new X509Error("no-certificate", "it holds no certificate in PEM format");
  return blocks.map(({ der }) => parseCertificate(der));
}

export function requestIn(text: string): Request {
  const [block] = blocksIn(text, /^(NEW )?CERTIFICATE REQUEST$/);
  if (!block) throw new X509Error("no-certificate", "it holds no certificate request in PEM format");
  return parseRequest(block.der);
}

export function withColons(bytes: Uint8Array): string {
  return bytesToHex(bytes).replace(/..(?!$)/g, "$&:");
}

export function identityOf(certificate: Certificate): Identity {
  const { der, version, serial } = certificate;
  const date = (timeMs: number): string => formatTime("%b %e %T %Y GMT", timeMs);
  return {
    subject: partsOf(certificate.subject),
    issuer: partsOf(certificate.issuer),
    altNames: altNamesOf(certificate),
    notBefore: date(certificate.notBeforeMs),
    notAfter: date(certificate.notAfterMs),
    version,
    serial: serial
      .toString(16)
      .toUpperCase()
      .replace(/^.(..)*$/, "0$&"),
    fingerprints: { sha1: withColons(sha1(der)).toUpperCase(), sha256: withColons(sha256(der)).toUpperCase() },
    der: toBase64(der),
  };
}
