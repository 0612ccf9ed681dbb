// Random values follow the program's seed, so that a check repeats. They are no good for secrets.

import { hmac } from "@noble/hashes/hmac.js";
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { pbkdf2 } from "@noble/hashes/pbkdf2.js";
import { scrypt } from "@noble/hashes/scrypt.js";
import { sha224, sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import type { CHash } from "@noble/hashes/utils.js";
import { invalidArgument, outOfRange } from "../errors";
import { running } from "../running";
import { asBuffer, toBytes } from "./buffer";
import { standIn } from "./unavailable";

const ALGORITHMS: Record<string, CHash> = { md5, sha1, sha224, sha256, sha384, sha512 };

type Callback = (error: null, value: unknown) => void;

function algorithmNamed(name: string): CHash {
  const algorithm = ALGORITHMS[name.toLowerCase().replace("-", "")];
  if (algorithm) return algorithm;
  if (/^(sha3|blake2|ripemd)/i.test(name)) throw running().unsupported(`The hash ${name}`, "Use sha256 instead.");
  throw new Error("Digest method not supported");
}

/** Only secret keys, which is what signing a token with HMAC takes. */
class KeyObject {
  readonly type = "secret";
  readonly #bytes: Buffer;

  constructor(key: unknown, encoding?: BufferEncoding) {
    this.#bytes = toBytes(key, encoding, "key");
  }

  get symmetricKeySize(): number {
    return this.#bytes.length;
  }

  export(): Buffer {
    return this.#bytes;
  }
}

const keyBytes = (key: unknown): Buffer => (key instanceof KeyObject ? key.export() : toBytes(key, null, "key"));

/** Libraries tell a secret from a private key by trying this. */
function createAsymmetricKey(key: unknown): never {
  if (typeof key === "string" && !key.includes("-----BEGIN"))
    throw new Error("error:1E08010C:DECODER routines::unsupported");
  throw running().unsupported("Public-key cryptography");
}

function pbkdf2Sync(password: unknown, salt: unknown, rounds: number, length: number, digest: string): Buffer {
  return asBuffer(pbkdf2(algorithmNamed(digest), toBytes(password), toBytes(salt), { c: rounds, dkLen: length }));
}

function scryptSync(password: unknown, salt: unknown, length: number, options: Record<string, number> = {}): Buffer {
  const { cost = 16_384, N = cost, blockSize = 8, r = blockSize, parallelization = 1, p = parallelization } = options;
  return asBuffer(scrypt(toBytes(password), toBytes(salt), { N, r, p, dkLen: length }));
}

const withCallback =
  (compute: (...args: never[]) => unknown) =>
  (...args: unknown[]): void =>
    void deliver(compute(...(args.slice(0, -1) as never[])), args.at(-1));

function randomFillSync(view: ArrayBufferView, offset = 0, size = view.byteLength - offset): ArrayBufferView {
  getRandomValues(toBytes(view).subarray(offset, offset + size));
  return view;
}

class Hash {
  readonly #state: { update(data: Uint8Array): unknown; digest(): Uint8Array };

  constructor(name: string, key?: Uint8Array) {
    this.#state = key ? hmac.create(algorithmNamed(name), key) : algorithmNamed(name).create();
  }

  update(data: unknown, encoding?: BufferEncoding): this {
    this.#state.update(toBytes(data, encoding));
    return this;
  }

  digest(encoding?: BufferEncoding | "buffer"): Buffer | string {
    const digest = asBuffer(this.#state.digest());
    return encoding && encoding !== "buffer" ? digest.toString(encoding) : digest;
  }
}

function deliver<Value>(value: Value, callback: unknown): Value | undefined {
  if (typeof callback !== "function") return value;
  running().loop.complete(() => (callback as Callback)(null, value));
  return undefined;
}

function randomBytes(size: number, callback?: Callback): Buffer | undefined {
  if (typeof size !== "number") throw invalidArgument('"size"', "of type number", size);
  return deliver(asBuffer(running().random.bytes(size)), callback);
}

function randomInt(...args: unknown[]): number | undefined {
  const bounds = args.filter((argument) => typeof argument !== "function");
  const [min, max] = (bounds.length > 1 ? bounds : [0, ...bounds]) as [number, number];
  for (const [name, value] of Object.entries({ min, max })) {
    if (!Number.isSafeInteger(value)) throw invalidArgument(`"${name}"`, "a safe integer", value);
  }
  if (max > min) return deliver(running().random.integer(min, max - 1), args.at(-1));
  throw outOfRange("max", `greater than the value of "min" (${min})`, max);
}

function randomUUID(): string {
  const bytes = randomBytes(16)!;
  bytes[6] = (bytes[6]! & 0x0f) | 0x40;
  bytes[8] = (bytes[8]! & 0x3f) | 0x80;
  return bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function getRandomValues(view: ArrayBufferView): ArrayBufferView {
  toBytes(view).set(running().random.bytes(view.byteLength));
  return view;
}

export const webcrypto = { randomUUID, getRandomValues, subtle: standIn("crypto.subtle") };

export const crypto = {
  ...webcrypto,
  webcrypto,
  randomBytes,
  randomInt,
  randomFillSync,
  randomFill: withCallback(randomFillSync),
  pbkdf2Sync,
  pbkdf2: withCallback(pbkdf2Sync),
  scryptSync,
  scrypt: withCallback(scryptSync),
  KeyObject,
  createSecretKey: (key: unknown, encoding?: BufferEncoding) => new KeyObject(key, encoding),
  createPrivateKey: createAsymmetricKey,
  createPublicKey: createAsymmetricKey,
  getHashes: () => Object.keys(ALGORITHMS),
  createHash: (name: string) => new Hash(name),
  createHmac: (name: string, key: unknown) => new Hash(name, keyBytes(key)),
  hash: (name: string, data: unknown, encoding: BufferEncoding = "hex") => new Hash(name).update(data).digest(encoding),
  timingSafeEqual: (a: unknown, b: unknown) => toBytes(a).equals(toBytes(b)),
};
