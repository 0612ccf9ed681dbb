// What `hashlib` takes from OpenSSL, which Pyodide omits. Web frameworks hash passwords with it. Bytes are in base64.

import { md5, sha1 } from "@noble/hashes/legacy.js";
import { pbkdf2 } from "@noble/hashes/pbkdf2.js";
import { scrypt } from "@noble/hashes/scrypt.js";
import { sha224, sha256, sha384, sha512 } from "@noble/hashes/sha2.js";
import { fromBase64, toBase64 } from "../../bytes/base64";

const HASHES = { md5, sha1, sha224, sha256, sha384, sha512 };

export const KEY_DERIVATION = {
  pbkdf2: (password: string, salt: string, hash: keyof typeof HASHES, c: number, dkLen: number): string =>
    toBase64(pbkdf2(HASHES[hash], fromBase64(password), fromBase64(salt), { c, dkLen })),
  scrypt: (password: string, salt: string, N: number, r: number, p: number, dkLen: number): string =>
    toBase64(scrypt(fromBase64(password), fromBase64(salt), { N, r, p, dkLen })),
};
