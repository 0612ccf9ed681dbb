const LINE_FEED = 10;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export function encodeText(text: string): Uint8Array {
  return encoder.encode(text);
}

/** For showing any bytes: what is not UTF-8 becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Undefined unless the bytes are UTF-8. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/** A file's exact text, or undefined if it is not text. Only its zero bytes tell UTF-16 without a mark from UTF-8. */
export function asText(bytes: Uint8Array): string | undefined {
  return bytes.includes(0) ? undefined : decodeUtf8(bytes);
}

/** As `asText`, but the same whichever system saved the file: without a byte-order mark, and with Unix line ends. */
export function asPlainText(bytes: Uint8Array): string | undefined {
  return asText(bytes)
    ?.replace(/^\uFEFF/, "")
    .replaceAll(/\r\n?/g, "\n");
}

/** For bytes that `asText` refuses. */
export function whyNotText(bytes: Uint8Array): string {
  let line = 1;
  for (let start = 0, end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start), line++) {
    if (asText(bytes.subarray(start, end)) === undefined) break;
    start = end + 1;
  }
  return `Line ${line} is not UTF-8 text. Save the file as UTF-8, not as UTF-16 or ANSI.`;
}

export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}
