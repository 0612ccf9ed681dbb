"""`hashlib.pbkdf2_hmac` and `hashlib.scrypt`. key-derivation.ts does the work."""

import hashlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Buffer

from . import machine
from .seams import replace
from .unsupported import refuse

HASHES = ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")
OPENSSL_MEMORY_BYTES = 32 * 1024 * 1024
MOST_MEMORY_BYTES = 512 * 1024 * 1024


def _derive(method: str, password: Buffer, salt: Buffer, *settings: object) -> bytes:
    secrets = (b2a_base64(each, newline=False).decode() for each in (password, salt))
    return a2b_base64(machine.ask(method, *secrets, *settings))


def pbkdf2_hmac(hash_name: str, password: Buffer, salt: Buffer, iterations: int, dklen: int | None = None) -> bytes:
    digest = hashlib.new(hash_name.lower())
    if iterations < 1:
        raise ValueError("iteration value must be greater than 0.")
    if dklen is not None and dklen < 1:
        raise ValueError("key length must be greater than 0.")
    if digest.name not in HASHES:
        refuse(f"PBKDF2 with {hash_name}", "Use sha256 or sha512.")
    return _derive("pbkdf2", password, salt, digest.name, iterations, dklen or digest.digest_size)


def scrypt(password: Buffer, *, salt: Buffer, n: int, r: int, p: int, maxmem: int = 0, dklen: int = 64) -> bytes:
    if n < 2 or n & (n - 1):
        raise ValueError("n must be a power of 2.")
    if min(r, p, dklen) < 1 or 128 * r * (n + p + 2) > min(maxmem or OPENSSL_MEMORY_BYTES, MOST_MEMORY_BYTES):
        raise ValueError("Invalid parameter combination for n, r, p, and maxmem")
    return _derive("scrypt", password, salt, n, r, p, dklen)


def install() -> None:
    replace(hashlib, pbkdf2_hmac=pbkdf2_hmac, scrypt=scrypt)
