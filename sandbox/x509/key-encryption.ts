// A key with a pass phrase, as OpenSSL 3 writes it: PKCS #8 with PBKDF2 and AES.

import { cbc } from "@noble/ciphers/aes.js";
import { sha1 } from "@noble/hashes/legacy.js";
import { pbkdf2 } from "@noble/hashes/pbkdf2.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { EncryptedData, EncryptedPrivateKeyInfo, PrivateKeyInfo } from "@peculiar/asn1-pkcs8";
import { AsnConvert, AsnProp, AsnPropTypes, OctetString } from "@peculiar/asn1-schema";
import { AlgorithmIdentifier } from "@peculiar/asn1-x509";
import { encodeText } from "../bytes/text";
import { X509Error } from "./errors";
import { toDer } from "./pem";
import type { Chance } from "./rsa";

const PBES2 = "1.2.840.113549.1.5.13";
const PBKDF2 = "1.2.840.113549.1.5.12";
const HMAC_SHA256 = "1.2.840.113549.2.9";
const AES_256 = "2.16.840.1.101.3.4.1.42";
const KEY_BYTES: Record<string, number> = {
  "2.16.840.1.101.3.4.1.2": 16,
  "2.16.840.1.101.3.4.1.22": 24,
  [AES_256]: 32,
};
const MAX_ROUNDS = 1_000_000;

class Scheme {
  derivation = new AlgorithmIdentifier();
  cipher = new AlgorithmIdentifier();
}
AsnProp({ type: AlgorithmIdentifier })(Scheme.prototype, "derivation");
AsnProp({ type: AlgorithmIdentifier })(Scheme.prototype, "cipher");

class Derivation {
  salt = new OctetString();
  rounds = 2048;
  hash: AlgorithmIdentifier | undefined;
}
AsnProp({ type: OctetString })(Derivation.prototype, "salt");
AsnProp({ type: AsnPropTypes.Integer })(Derivation.prototype, "rounds");
AsnProp({ type: AlgorithmIdentifier, optional: true })(Derivation.prototype, "hash");

function identifier(algorithm: string, parameters: object): AlgorithmIdentifier {
  return new AlgorithmIdentifier({ algorithm, parameters: toDer(parameters).buffer });
}

function cipherOf({ algorithm, parameters }: AlgorithmIdentifier, password: string): ReturnType<typeof cbc> {
  const unsupported = new X509Error("unsupported", "a key that is encrypted other than with PBKDF2 and AES");
  const scheme = algorithm === PBES2 ? AsnConvert.parse(parameters!, Scheme) : undefined;
  const dkLen = scheme && KEY_BYTES[scheme.cipher.algorithm];
  if (!dkLen || scheme.derivation.algorithm !== PBKDF2) throw unsupported;
  const { salt, rounds, hash } = AsnConvert.parse(scheme.derivation.parameters!, Derivation);
  if (rounds > MAX_ROUNDS || (hash && hash.algorithm !== HMAC_SHA256)) throw unsupported;
  const key = pbkdf2(hash ? sha256 : sha1, encodeText(password), new Uint8Array(salt.buffer), { c: rounds, dkLen });
  return cbc(key, new Uint8Array(AsnConvert.parse(scheme.cipher.parameters!, OctetString).buffer));
}

export function encryptKey(key: PrivateKeyInfo, password: string, chance: Chance): Uint8Array {
  const hash = new AlgorithmIdentifier({ algorithm: HMAC_SHA256, parameters: null });
  const derivation = Object.assign(new Derivation(), { salt: new OctetString(chance.bytes(16)), hash });
  const scheme = Object.assign(new Scheme(), {
    derivation: identifier(PBKDF2, derivation),
    cipher: identifier(AES_256, new OctetString(chance.bytes(16))),
  });
  const encryptionAlgorithm = identifier(PBES2, scheme);
  const encryptedData = new EncryptedData(cipherOf(encryptionAlgorithm, password).encrypt(toDer(key)));
  return toDer(new EncryptedPrivateKeyInfo({ encryptionAlgorithm, encryptedData }));
}

export function decryptKey(der: Uint8Array, password: string | undefined): PrivateKeyInfo {
  if (password === undefined) throw new X509Error("password", "the key needs its pass phrase");
  const { encryptionAlgorithm, encryptedData } = AsnConvert.parse(der, EncryptedPrivateKeyInfo);
  const cipher = cipherOf(encryptionAlgorithm, password);
  try {
    return AsnConvert.parse(cipher.decrypt(new Uint8Array(encryptedData.buffer)), PrivateKeyInfo);
  } catch {
    throw new X509Error("password", "the pass phrase does not open the key");
  }
}
