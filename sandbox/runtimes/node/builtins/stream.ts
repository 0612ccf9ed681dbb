import library from "readable-stream";
import { running } from "../running";
import { Buffer, toBytes } from "./buffer";

/** The package's default export is `Readable`, where Node's is `Stream`. */
export const stream = library.Stream;

async function buffer(source: AsyncIterable<unknown>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of source) chunks.push(toBytes(chunk));
  return Buffer.concat(chunks);
}

export const streamConsumers = {
  buffer,
  text: async (source: AsyncIterable<unknown>) => (await buffer(source)).toString(),
  json: async (source: AsyncIterable<unknown>): Promise<unknown> => JSON.parse((await buffer(source)).toString()),
};

// The package has these, but they fail for want of the web's classes.
Object.assign(stream.Readable, {
  fromWeb: (source: ReadableStream, options?: object) =>
    stream.Readable.from(source, { objectMode: false, ...options }),
  toWeb(source: AsyncIterable<unknown>) {
    const chunks = source[Symbol.asyncIterator]();
    return new ReadableStream({
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      async cancel() {
        await chunks.return?.();
      },
    });
  },
});

export const webStreams = { ReadableStream, WritableStream, TransformStream, TextDecoderStream, TextEncoderStream };

class ChannelBuffer extends stream.PassThrough {
  override write(frame: Buffer): boolean {
    running().frames.noteBuffered(frame);
    return super.write(frame);
  }
}

export const streamForAmqplib = Object.create(stream, { PassThrough: { value: ChannelBuffer } }) as object;
