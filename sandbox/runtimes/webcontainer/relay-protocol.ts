// How the relay in a WebContainer and the page talk: one message a line, over the relay's standard streams.
//
// Those streams are a terminal's. They carry text only, may echo what is sent, may turn "\n" into "\r\n", and may cut a
// long line short. So bytes go as base64 in short lines, and each line says who wrote it.

import { fromBase64, toBase64 } from "../../bytes/base64";

export type Sender = "relay" | "page";

export type RelayMessage =
  { type: "ready" | "open" | "close"; id: number } | { type: "data"; id: number; bytes: Uint8Array };

/** As base64, this is well below the 4,096 characters of a terminal's line. */
const BYTES_PER_LINE = 2400;
const LINE = /@(relay|page) (ready|open|close|data) (\d+) ([A-Za-z0-9+/=]*);/;

export function encodeMessage(sender: Sender, message: RelayMessage): string {
  const line = (payload: string): string => `@${sender} ${message.type} ${message.id} ${payload};\n`;
  if (message.type !== "data") return line("");
  let lines = "";
  for (let start = 0; start < message.bytes.length; start += BYTES_PER_LINE) {
    lines += line(toBase64(message.bytes.subarray(start, start + BYTES_PER_LINE)));
  }
  return lines;
}

/** Gives a function that takes text in pieces of any size. It skips whatever `sender` did not write. */
export function messageReader(sender: Sender, onMessage: (message: RelayMessage) => void): (text: string) => void {
  let unfinished = "";
  return (text) => {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop()!;
    for (const line of lines) {
      const [, from, type, id, payload = ""] = LINE.exec(line) ?? [];
      if (from !== sender) continue;
      const bytes = fromBase64(payload);
      onMessage({ type, id: Number(id), ...(type === "data" && { bytes }) } as RelayMessage);
    }
  };
}
