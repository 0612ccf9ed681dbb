import type { Context } from "hono";
import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { encodeText } from "../../../sandbox/bytes/text";
import { UserError } from "../../user-error";
import { megabytes, refuse } from "../refusal";

/** Never shown as a page, whatever it holds. */
export function download(
  context: Context,
  name: string,
  content: string | Uint8Array | AsyncIterable<string>,
): Response {
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of typeof content === "string" || content instanceof Uint8Array ? [content] : content) {
      yield typeof chunk === "string" ? encodeText(chunk) : chunk;
    }
  }
  return context.body(Readable.toWeb(Readable.from(chunks(), { objectMode: false })) as ReadableStream, 200, {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": `attachment; filename="${name.replaceAll(/[^\w.-]/g, "-")}"`,
  });
}

/** The readers of `warren grade` take paths, so the request's body is a file while `use` runs. */
export async function withUpload<Result>(
  context: Context,
  limit: number,
  use: (file: string) => Result | Promise<Result>,
): Promise<Result> {
  const name = (context.req.query("name") ?? "").replaceAll(/[^\p{L}\p{N} ()._-]|^\.+/gu, "").slice(-60) || "upload";
  const dir = await mkdtemp(path.join(tmpdir(), "warren-upload-"));
  async function* limited(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    for await (const chunk of (context.req.raw.body ?? []) as AsyncIterable<Uint8Array>) {
      if ((bytes += chunk.length) > limit) refuse(413, `${name} passes ${megabytes(limit)}.`);
      yield chunk;
    }
  }
  try {
    await pipeline(limited(), createWriteStream(path.join(dir, name)));
    return await use(path.join(dir, name));
  } catch (error) {
    throw error instanceof UserError ? new UserError(error.message.replaceAll(dir + path.sep, "")) : error;
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
