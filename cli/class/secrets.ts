import { createHash, randomBytes, randomInt } from "node:crypto";

export function newSecret(bytes = 18): string {
  return randomBytes(bytes).toString("hex");
}

export function digest(secret: string): string {
  return createHash("sha256").update(secret).digest("hex");
}

/** Compares digests, so that the time taken says nothing of the secret. */
export function isSecret(given: string, secret: string): boolean {
  return digest(given) === digest(secret);
}

export function newSeed(): number {
  return randomInt(2 ** 20, 2 ** 31);
}
