import { equalBytes } from "@noble/curves/utils.js";
import { sha1 } from "@noble/hashes/legacy.js";
import { sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import { DigestInfo, id_sha1, id_sha256, id_sha384, id_sha512 } from "@peculiar/asn1-rsa";
import { OctetString } from "@peculiar/asn1-schema";
import { AlgorithmIdentifier, type SubjectPublicKeyInfo } from "@peculiar/asn1-x509";
import { X509Error } from "./errors";
import { curveOf, type PrivateKey, rsaKeyIn } from "./keys";
import { toDer } from "./pem";
import { pad, raise } from "./rsa";

const DIGESTS = [
  { name: "sha1", hash: sha1, id: id_sha1, rsa: "1.2.840.113549.1.1.5", ec: "1.2.840.10045.4.1" },
  { name: "sha256", hash: sha256, id: id_sha256, rsa: "1.2.840.113549.1.1.11", ec: "1.2.840.10045.4.3.2" },
  { name: "sha384", hash: sha384, id: id_sha384, rsa: "1.2.840.113549.1.1.12", ec: "1.2.840.10045.4.3.3" },
  { name: "sha512", hash: sha512, id: id_sha512, rsa: "1.2.840.113549.1.1.13", ec: "1.2.840.10045.4.3.4" },
];
const ECDSA = { prehash: false, lowS: false, format: "der" } as const;

type Digest = (typeof DIGESTS)[number];

export interface Signed {
  /** The bytes that the signature covers. */
  content: Uint8Array;
  algorithm: string;
  signature: Uint8Array;
}

function digestOf(algorithm: string): Digest | undefined {
  return DIGESTS.find(({ rsa, ec }) => algorithm === rsa || algorithm === ec);
}

function padded({ id, hash }: Digest, content: Uint8Array, modulus: ArrayBuffer): Uint8Array {
  const digestAlgorithm = new AlgorithmIdentifier({ algorithm: id, parameters: null });
  return pad(toDer(new DigestInfo({ digestAlgorithm, digest: new OctetString(hash(content)) })), modulus);
}

export function algorithmName(algorithm: string): string {
  const digest = digestOf(algorithm);
  if (!digest) return algorithm;
  return algorithm === digest.rsa ? `${digest.name}WithRSAEncryption` : `ecdsa-with-${digest.name.toUpperCase()}`;
}

export function algorithmFor(key: PrivateKey, digestName: string): AlgorithmIdentifier {
  const { rsa, ec } = DIGESTS.find(({ name }) => name === digestName)!;
  return new AlgorithmIdentifier("rsa" in key ? { algorithm: rsa, parameters: null } : { algorithm: ec });
}

export function sign(content: Uint8Array, key: PrivateKey, { algorithm }: AlgorithmIdentifier): ArrayBuffer {
  const digest = digestOf(algorithm)!;
  const signature =
    "rsa" in key
      ? raise(padded(digest, content, key.rsa.modulus), key.rsa.privateExponent, key.rsa.modulus)
      : key.curve.ecdsa.sign(digest.hash(content), key.secret, ECDSA);
  return Uint8Array.from(signature).buffer;
}

export function isSignedBy({ content, algorithm, signature }: Signed, publicKey: SubjectPublicKeyInfo): boolean {
  const digest = digestOf(algorithm);
  if (!digest) throw new X509Error("unsupported", "a signature that is neither RSA with PKCS #1 v1.5 nor ECDSA");
  try {
    const curve = curveOf(publicKey.algorithm);
    if (curve)
      return curve.ecdsa.verify(signature, digest.hash(content), new Uint8Array(publicKey.subjectPublicKey), ECDSA);
    const { modulus, publicExponent } = rsaKeyIn(publicKey);
    return equalBytes(raise(signature, publicExponent, modulus), padded(digest, content, modulus));
  } catch (error) {
    if (error instanceof X509Error) throw error;
    return false;
  }
}
