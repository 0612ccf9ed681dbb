// WebCrypto cannot be seeded, and a page that is served over plain HTTP has none.

import { invert, pow } from "@noble/curves/abstract/modular.js";
import { bytesToNumberBE, numberToBytesBE, numberToVarBytesBE } from "@noble/curves/utils.js";
import { RSAPrivateKey } from "@peculiar/asn1-rsa";
import { concatBytes } from "../bytes/text";

const EXPONENT = 65_537n;
const SIEVE_LIMIT = 30_000;
const SIEVE_WINDOW = 4096;
/** A random number of this size that passes for two bases is prime, for all practical purposes. */
const WITNESSES = [2n, 3n];

export interface Chance {
  bytes(length: number): Uint8Array;
  /** Awaited between the steps of a long search. */
  breathe(): Promise<void>;
}

export function numberIn(integer: ArrayBuffer): bigint {
  return bytesToNumberBE(new Uint8Array(integer));
}

/** The content of an ASN.1 integer, whose first bit is its sign. */
export function toInteger(number: bigint): ArrayBuffer {
  const bytes = numberToVarBytesBE(number);
  return Uint8Array.from(bytes[0]! < 0x80 ? bytes : [0, ...bytes]).buffer;
}

/** The odd numbers from `start` on that no small number divides. */
function sieve(start: bigint): bigint[] {
  const isOut = new Uint8Array(SIEVE_WINDOW);
  for (let divisor = 3; divisor < SIEVE_LIMIT; divisor += 2) {
    const first = (divisor - Number(start % BigInt(divisor))) % divisor;
    for (let offset = first; offset < SIEVE_WINDOW; offset += divisor) isOut[offset] = 1;
  }
  return [...isOut.keys()]
    .filter((offset) => offset % 2 === 0 && !isOut[offset])
    .map((offset) => start + BigInt(offset));
}

async function findPrime(bits: number, chance: Chance): Promise<bigint> {
  for (;;) {
    // With their two highest bits set, the product of two primes has the full length.
    const start =
      BigInt.asUintN(bits, bytesToNumberBE(chance.bytes(Math.ceil(bits / 8)))) | (3n << BigInt(bits - 2)) | 1n;
    for (const candidate of sieve(start)) {
      const passes = (witness: bigint): boolean => pow(witness, candidate - 1n, candidate) === 1n;
      if (candidate % EXPONENT !== 1n && WITNESSES.every(passes)) return candidate;
      await chance.breathe();
    }
  }
}

export async function generateRsa(bits: number, chance: Chance): Promise<RSAPrivateKey> {
  const p = await findPrime(Math.ceil(bits / 2), chance);
  const q = await findPrime(Math.floor(bits / 2), chance);
  const d = invert(EXPONENT, (p - 1n) * (q - 1n));
  return new RSAPrivateKey({
    modulus: toInteger(p * q),
    publicExponent: toInteger(EXPONENT),
    privateExponent: toInteger(d),
    prime1: toInteger(p),
    prime2: toInteger(q),
    exponent1: toInteger(d % (p - 1n)),
    exponent2: toInteger(d % (q - 1n)),
    coefficient: toInteger(invert(q, p)),
  });
}

/** Signs with the private exponent, and undoes a signature with the public one. */
export function raise(bytes: Uint8Array, exponent: ArrayBuffer, modulus: ArrayBuffer): Uint8Array {
  return numberToBytesBE(pow(bytesToNumberBE(bytes), numberIn(exponent), numberIn(modulus)), bytes.length);
}

/** PKCS #1 v1.5. */
export function pad(digestInfo: Uint8Array, modulus: ArrayBuffer): Uint8Array {
  const filling = new Uint8Array(numberToVarBytesBE(numberIn(modulus)).length - digestInfo.length - 3).fill(0xff);
  return concatBytes([Uint8Array.of(0, 1), filling, Uint8Array.of(0), digestInfo]);
}
