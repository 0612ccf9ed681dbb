import { p256, p384, p521 } from "@noble/curves/nist.js";
import { equalBytes } from "@noble/curves/utils.js";
import {
  ECParameters,
  ECPrivateKey,
  id_ecPublicKey,
  id_secp256r1,
  id_secp384r1,
  id_secp521r1,
} from "@peculiar/asn1-ecc";
import { PrivateKey as KeyBytes, PrivateKeyInfo } from "@peculiar/asn1-pkcs8";
import { id_rsaEncryption, RSAPrivateKey, RSAPublicKey } from "@peculiar/asn1-rsa";
import { AsnConvert, OctetString } from "@peculiar/asn1-schema";
import { AlgorithmIdentifier, SubjectPublicKeyInfo } from "@peculiar/asn1-x509";
import { reading, X509Error } from "./errors";
import { decryptKey, encryptKey } from "./key-encryption";
import { blocksIn, toDer, toPem } from "./pem";
import { type Chance, generateRsa } from "./rsa";

export type { Chance };

const CURVES = [
  { id: id_secp256r1, name: "prime256v1", nistName: "P-256", bits: 256, ecdsa: p256 },
  { id: id_secp384r1, name: "secp384r1", nistName: "P-384", bits: 384, ecdsa: p384 },
  { id: id_secp521r1, name: "secp521r1", nistName: "P-521", bits: 521, ecdsa: p521 },
];
const RSA_BITS = { min: 1024, max: 8192 };
const OTHER_KEY = "a key that is not RSA, P-256, P-384 or P-521";

type Curve = (typeof CURVES)[number];

export type PrivateKey = { info: PrivateKeyInfo; publicKey: SubjectPublicKeyInfo } & (
  { rsa: RSAPrivateKey } | { curve: Curve; secret: Uint8Array }
);

/** Undefined for RSA. */
export function curveOf({ algorithm, parameters }: AlgorithmIdentifier): Curve | undefined {
  if (algorithm === id_rsaEncryption) return undefined;
  const named = algorithm === id_ecPublicKey && AsnConvert.parse(parameters!, ECParameters).namedCurve;
  const curve = CURVES.find(({ id }) => id === named);
  if (!curve) throw new X509Error("unsupported", OTHER_KEY);
  return curve;
}

export function rsaKeyIn({ subjectPublicKey }: SubjectPublicKeyInfo): RSAPublicKey {
  const key = AsnConvert.parse(subjectPublicKey, RSAPublicKey);
  if (Math.max(key.modulus.byteLength, key.publicExponent.byteLength) <= RSA_BITS.max / 8 + 1) return key;
  throw new X509Error("unsupported", `an RSA key of more than ${RSA_BITS.max} bits`);
}

function wrap(key: RSAPrivateKey | ECPrivateKey, curve?: ECParameters): PrivateKeyInfo {
  const privateKeyAlgorithm = new AlgorithmIdentifier(
    curve
      ? { algorithm: id_ecPublicKey, parameters: toDer(curve).buffer }
      : { algorithm: id_rsaEncryption, parameters: null },
  );
  return new PrivateKeyInfo({ privateKeyAlgorithm, privateKey: new KeyBytes(toDer(key)) });
}

function unwrap(info: PrivateKeyInfo): PrivateKey {
  const algorithm = info.privateKeyAlgorithm;
  const publicKey = (bytes: Uint8Array): SubjectPublicKeyInfo =>
    new SubjectPublicKeyInfo({ algorithm, subjectPublicKey: Uint8Array.from(bytes).buffer });
  const curve = curveOf(algorithm);
  if (curve) {
    const secret = new Uint8Array(AsnConvert.parse(info.privateKey.buffer, ECPrivateKey).privateKey.buffer);
    return { info, curve, secret, publicKey: publicKey(curve.ecdsa.getPublicKey(secret, false)) };
  }
  const rsa = AsnConvert.parse(info.privateKey.buffer, RSAPrivateKey);
  const { modulus, publicExponent } = rsa;
  const key = { info, rsa, publicKey: publicKey(toDer(new RSAPublicKey({ modulus, publicExponent }))) };
  rsaKeyIn(key.publicKey);
  return key;
}

export function keyIn(text: string, password?: string): PrivateKey {
  const [block] = blocksIn(text, /^((RSA|EC|ENCRYPTED) )?PRIVATE KEY$/);
  if (!block) throw new X509Error("no-key", "it holds no private key in PEM format");
  const { label, der } = block;
  return reading("private key", () => {
    if (label.startsWith("ENCRYPTED")) return unwrap(decryptKey(der, password));
    if (label.startsWith("RSA")) return unwrap(wrap(AsnConvert.parse(der, RSAPrivateKey)));
    if (!label.startsWith("EC")) return unwrap(AsnConvert.parse(der, PrivateKeyInfo));
    const key = AsnConvert.parse(der, ECPrivateKey);
    return unwrap(wrap(key, key.parameters));
  });
}

export function keyToPem({ info }: PrivateKey, password: string | undefined, chance: Chance): string {
  if (password === undefined) return toPem("PRIVATE KEY", toDer(info));
  return toPem("ENCRYPTED PRIVATE KEY", encryptKey(info, password, chance));
}

export function owns(key: PrivateKey, { subjectPublicKey }: SubjectPublicKeyInfo): boolean {
  return equalBytes(new Uint8Array(key.publicKey.subjectPublicKey), new Uint8Array(subjectPublicKey));
}

export async function generateRsaKey(bits: number, chance: Chance): Promise<PrivateKey> {
  if (Number.isInteger(bits) && bits >= RSA_BITS.min && bits <= RSA_BITS.max)
    return unwrap(wrap(await generateRsa(bits, chance)));
  throw new X509Error("malformed", `an RSA key has from ${RSA_BITS.min} to ${RSA_BITS.max} bits here. 2048 is usual`);
}

export function generateEcKey(curveName: string, chance: Chance): PrivateKey {
  const curve = CURVES.find(({ name, nistName }) => [name, nistName].includes(curveName.replace("secp256r1", "P-256")));
  if (!curve) throw new X509Error("unsupported", OTHER_KEY);
  const secret = curve.ecdsa.utils.randomSecretKey(chance.bytes(curve.ecdsa.lengths.seed!));
  const publicKey = Uint8Array.from(curve.ecdsa.getPublicKey(secret, false)).buffer;
  const key = new ECPrivateKey({ version: 1, privateKey: new OctetString(secret), publicKey });
  return unwrap(wrap(key, new ECParameters({ namedCurve: curve.id })));
}
