import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText, encodeText } from "../../sandbox/bytes/text";
import { HttpError, HttpReader } from "../../sandbox/containers/http/message";
import { SEED } from "../support/seeds";

async function readAll(text: string, chunkSize = Infinity, kind?: "REQUEST") {
  let rest = encodeText(text);
  const reader = new HttpReader(async () => {
    const chunk = rest.subarray(0, chunkSize);
    rest = rest.subarray(chunk.length);
    return chunk.length > 0 ? chunk : null;
  }, kind);
  const messages = [];
  for (let head = await reader.head(); head; head = await reader.head()) {
    messages.push([head.startLine, decodeText(await reader.wholeBody(head))]);
  }
  return messages;
}

const OK = "HTTP/1.1 200 OK";
const CHUNKED = `${OK}\r\nTransfer-Encoding: chunked\r\n\r\n`;

test("messages are the same however the stream is cut", async () => {
  const stream = `${OK}\r\nContent-Length: 2\r\n\r\né${CHUNKED}1\r\na\r\n2\r\nbc\r\n0\r\n\r\n${OK}\r\n\r\nto the end`;
  const property = fc.asyncProperty(fc.integer({ min: 1, max: stream.length }), async (size) => {
    expect(await readAll(stream, size)).toEqual([
      [OK, "é"],
      [OK, "abc"],
      [OK, "to the end"],
    ]);
  });
  await fc.assert(property, { seed: SEED });
});

test("a large body does not count towards the next head", async () => {
  const body = "x".repeat(300_000);
  const request = `PUT /a HTTP/1.1\r\nContent-Length: ${body.length}\r\n\r\n${body}`;
  expect(await readAll(request + request, Infinity, "REQUEST")).toEqual([
    ["PUT /a HTTP/1.1", body],
    ["PUT /a HTTP/1.1", body],
  ]);
});

test.each([
  ["not an HTTP message", "AMQP\0\0\t\x01"],
  ["not an HTTP message", "hello\r\n"],
  ["invalid Content-Length", `${OK}\r\nContent-Length: -40\r\n\r\nabc`],
  ["invalid chunk size", `${CHUNKED}-5\r\nabc`],
  ["end of response with 7 bytes missing", `${OK}\r\nContent-Length: 10\r\n\r\nabc`],
  ["end of response with data missing", `${CHUNKED}1\r\na\r\n`],
  ["the headers are too large", `${OK}\r\nLong: ${"x".repeat(100_000)}`],
])("%s", async (message, stream) => {
  await expect(readAll(stream)).rejects.toEqual(new HttpError(message));
});
