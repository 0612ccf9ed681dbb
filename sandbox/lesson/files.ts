import { fromBase64, toBase64 } from "../bytes/base64";
import { asText, encodeText } from "../bytes/text";

/** Text, or the bytes of a file that is not text. */
export type FileContent = string | { base64: string };

/** By path within the project folder, with `/` between names. */
export type Files = Record<string, FileContent>;

export function bytesOf(content: FileContent): Uint8Array {
  return typeof content === "string" ? encodeText(content) : fromBase64(content.base64);
}

export function contentOf(bytes: Uint8Array): FileContent {
  return asText(bytes) ?? { base64: toBase64(bytes) };
}

/** Compose takes the first that exists. */
export const COMPOSE_FILE_NAMES = ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];
