import { AsnConvert } from "@peculiar/asn1-schema";
import { fromBase64, toBase64 } from "../bytes/base64";
import { reading, X509Error } from "./errors";

/** Several times the bundle of all public authorities. */
const MAX_LENGTH = 2_000_000;

export function toDer(value: object): Uint8Array<ArrayBuffer> {
  return new Uint8Array(AsnConvert.serialize(value));
}

export function toPem(label: string, der: Uint8Array): string {
  return `-----BEGIN ${label}-----\n${toBase64(der).replace(/.{1,64}/g, "$&\n")}-----END ${label}-----\n`;
}

/** As OpenSSL does, this passes over whatever lies between the blocks. */
export function blocksIn(text: string, labels: RegExp): { label: string; der: Uint8Array }[] {
  if (text.length > MAX_LENGTH) throw new X509Error("unsupported", "a PEM file of more than 2 MB");
  return text
    .split("-----BEGIN ")
    .slice(1)
    .flatMap((block) => {
      const [label = ""] = block.split("-----", 1);
      if (!labels.test(label)) return [];
      if (block.includes("Proc-Type:")) throw new X509Error("unsupported", "a key encrypted in OpenSSL's old format");
      const end = block.indexOf(`-----END ${label}-----`);
      const body = end < 0 ? "?" : block.slice(label.length + 5, end).replace(/\s/g, "");
      return { label, der: reading(label.toLowerCase(), () => fromBase64(body)) };
    });
}
