import { type Certificate, certificatesIn } from "./certificate";
import { X509Error } from "./errors";
import { keyIn, owns } from "./keys";

/** The texts of PEM files. */
export interface Credentials {
  cert?: string;
  key?: string;
  password?: string;
}

/** The chain that their owner can present, which is empty unless it has both a certificate and its key. */
export function readCredentials({ cert, key, password }: Credentials): Certificate[] {
  const chain = cert === undefined ? [] : certificatesIn(cert);
  const privateKey = key === undefined ? undefined : keyIn(key, password);
  if (!privateKey || !chain[0]) return [];
  if (!owns(privateKey, chain[0].publicKey))
    throw new X509Error("key-mismatch", "the key is not that of the certificate");
  return chain;
}
