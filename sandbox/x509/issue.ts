import { sha1 } from "@noble/hashes/legacy.js";
import { Attributes, CertificationRequest, CertificationRequestInfo } from "@peculiar/asn1-csr";
import * as asn from "@peculiar/asn1-x509";
import { type Certificate, EXTENSION_REQUEST, parseCertificate, parseRequest, type Request } from "./certificate";
import { toExtension } from "./extensions";
import type { PrivateKey } from "./keys";
import { toDer } from "./pem";
import { toInteger } from "./rsa";
import { algorithmFor, sign } from "./signatures";

export interface Signer {
  key: PrivateKey;
  /** Such as `sha256`. */
  digest: string;
  /** Absent for a certificate that signs itself. */
  certificate?: Certificate;
}

type Draft = Pick<Certificate, "subject" | "publicKey" | "extensions" | "serial" | "notBeforeMs" | "notAfterMs">;

/** Of two with one id, the later counts. */
function distinct(extensions: asn.Extension[]): asn.Extensions {
  return new asn.Extensions([...new Map(extensions.map((each) => [each.extnID, each])).values()]);
}

function keyIdOf({ subjectPublicKey }: asn.SubjectPublicKeyInfo): Uint8Array {
  return sha1(new Uint8Array(subjectPublicKey));
}

export function makeRequest(subject: asn.Name, extensions: asn.Extension[], { key, digest }: Signer): Request {
  const asked = new asn.Attribute({ type: EXTENSION_REQUEST, values: [toDer(distinct(extensions)).buffer] });
  const attributes = new Attributes(extensions.length > 0 ? [asked] : []);
  const certificationRequestInfo = new CertificationRequestInfo({ subject, subjectPKInfo: key.publicKey, attributes });
  const signatureAlgorithm = algorithmFor(key, digest);
  const signature = sign(toDer(certificationRequestInfo), key, signatureAlgorithm);
  return parseRequest(toDer(new CertificationRequest({ certificationRequestInfo, signatureAlgorithm, signature })));
}

export function issue(draft: Draft, { key, digest, certificate }: Signer): Certificate {
  const keyIdentifier = new asn.KeyIdentifier(certificate?.subjectKeyIdentifier?.buffer ?? keyIdOf(key.publicKey));
  const signatureAlgorithm = algorithmFor(key, digest);
  const tbsCertificate = new asn.TBSCertificate({
    version: asn.Version.v3,
    serialNumber: toInteger(draft.serial),
    signature: signatureAlgorithm,
    issuer: (certificate ?? draft).subject,
    validity: Object.assign(new asn.Validity(), {
      notBefore: new asn.Time(draft.notBeforeMs),
      notAfter: new asn.Time(draft.notAfterMs),
    }),
    subject: draft.subject,
    subjectPublicKeyInfo: draft.publicKey,
    extensions: distinct([
      ...draft.extensions,
      toExtension("subjectKeyIdentifier", new asn.SubjectKeyIdentifier(keyIdOf(draft.publicKey))),
      toExtension("authorityKeyIdentifier", new asn.AuthorityKeyIdentifier({ keyIdentifier })),
    ]),
  });
  const signatureValue = sign(toDer(tbsCertificate), key, signatureAlgorithm);
  return parseCertificate(toDer(new asn.Certificate({ tbsCertificate, signatureAlgorithm, signatureValue })));
}
