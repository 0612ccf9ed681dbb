// gzip and deflate. The compressed bytes are valid everywhere, but not those that Node's own zlib would choose.

import * as fflate from "fflate";
import { codedError, requireFunction } from "../errors";
import { running } from "../running";
import { asBuffer, Buffer, toBytes } from "./buffer";
import { stream } from "./stream";

type Done = (error?: Error | null) => void;

interface Options {
  level?: number;
  flush?: number;
  finishFlush?: number;
  maxOutputLength?: number;
}

interface Codec {
  ondata: fflate.FlateStreamHandler;
  push(data: Uint8Array, final?: boolean): void;
  flush?(sync: boolean): void;
}

const constants = {
  Z_NO_FLUSH: 0,
  Z_PARTIAL_FLUSH: 1,
  Z_SYNC_FLUSH: 2,
  Z_FULL_FLUSH: 3,
  Z_FINISH: 4,
  Z_BLOCK: 5,
  Z_OK: 0,
  Z_STREAM_END: 1,
  Z_DATA_ERROR: -3,
  Z_BUF_ERROR: -5,
  Z_DEFAULT_STRATEGY: 0,
  Z_DEFAULT_WINDOWBITS: 15,
  Z_NO_COMPRESSION: 0,
  Z_BEST_SPEED: 1,
  Z_BEST_COMPRESSION: 9,
  Z_DEFAULT_COMPRESSION: -1,
  Z_DEFAULT_CHUNK: 16_384,
};

const levelOf = ({ level = -1 }: Options): fflate.DeflateOptions => ({ level: (level < 0 ? 6 : level) as 6 });
const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;
const isZlib = (bytes: Uint8Array): boolean => (bytes[0]! & 15) === 8 && (bytes[0]! * 256 + bytes[1]!) % 31 === 0;

/** `accepts` looks at the first two bytes of what is to be unpacked. */
const KINDS: Record<string, { open(options: Options): Codec; accepts?: (start: Uint8Array) => boolean }> = {
  Gzip: { open: (options) => new fflate.Gzip({ ...levelOf(options), mtime: 0 }) },
  Deflate: { open: (options) => new fflate.Zlib(levelOf(options)) },
  DeflateRaw: { open: (options) => new fflate.Deflate(levelOf(options)) },
  Gunzip: { open: () => new fflate.Gunzip(), accepts: isGzip },
  Inflate: { open: () => new fflate.Unzlib(), accepts: isZlib },
  InflateRaw: { open: () => new fflate.Inflate(), accepts: () => true },
  Unzip: { open: () => new fflate.Decompress(), accepts: (start) => isGzip(start) || isZlib(start) },
};

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
  return byte;
});

function crc32(data: unknown, start = 0): number {
  return ~toBytes(data).reduce((sum, byte) => CRC_TABLE[(sum ^ byte) & 0xff]! ^ (sum >>> 8), ~start) >>> 0;
}

function zlibError(code: "Z_DATA_ERROR" | "Z_BUF_ERROR", message: string): Error {
  return Object.assign(new Error(message), { errno: constants[code], code });
}

/** One run of a codec, which fails as zlib does. fflate itself verifies no checksum. */
class Coder {
  private readonly codec: Codec;
  private start: Buffer = Buffer.alloc(0);
  private trailer: Buffer = Buffer.alloc(0);
  private member = { crc: 0, bytes: 0 };
  private outputBytes = 0;

  constructor(
    private readonly kind: (typeof KINDS)[string],
    private readonly options: Options,
    output: (data: Buffer) => void,
  ) {
    this.codec = kind.open(options);
    this.codec.ondata = (data) => {
      this.outputBytes += data.length;
      if (this.outputBytes > (options.maxOutputLength ?? Infinity)) {
        throw codedError(
          "ERR_BUFFER_TOO_LARGE",
          `Cannot create a Buffer larger than ${options.maxOutputLength} bytes`,
          {},
          RangeError,
        );
      }
      if (isGzip(this.start))
        this.member = { crc: crc32(data, this.member.crc), bytes: this.member.bytes + data.length };
      if (data.length > 0) output(asBuffer(data.slice()));
    };
  }

  push(data: Buffer, final: boolean): void {
    const { accepts } = this.kind;
    if (accepts) {
      if (this.start.length < 2) this.start = Buffer.concat([this.start, data.subarray(0, 2)]);
      if (this.start.length >= 2 && !accepts(this.start)) throw zlibError("Z_DATA_ERROR", "incorrect header check");
      this.trailer = Buffer.concat([this.trailer, data.subarray(-8)]).subarray(-8);
    }
    const mayBeCut = (this.options.finishFlush ?? constants.Z_FINISH) !== constants.Z_FINISH;
    try {
      this.codec.push(new Uint8Array(data), final && !mayBeCut);
    } catch (error) {
      const { code, message } = error as fflate.FlateError;
      if (typeof code !== "number") throw error;
      throw code === fflate.FlateErrorCode.UnexpectedEOF ? unexpectedEnd() : zlibError("Z_DATA_ERROR", message);
    }
    if (final && mayBeCut) this.flush();
    else if (final && accepts) this.verify();
  }

  flush(): void {
    this.codec.flush?.(true);
  }

  private verify(): void {
    const { start, trailer, member } = this;
    if (start.length < 2 || (isGzip(start) && trailer.length < 8)) throw unexpectedEnd();
    if (!isGzip(start)) return;
    const statedBytes = trailer.readUInt32LE(4);
    // The trailer of a file with several members speaks only of the last.
    if (statedBytes > member.bytes) throw unexpectedEnd();
    if (statedBytes === member.bytes && trailer.readUInt32LE(0) !== member.crc)
      throw zlibError("Z_DATA_ERROR", "incorrect data check");
  }
}

const unexpectedEnd = (): Error => zlibError("Z_BUF_ERROR", "unexpected end of file");

function attempt(work: () => void, done: Done): void {
  try {
    work();
  } catch (error) {
    return done(error as Error);
  }
  done();
}

class ZlibStream extends stream.Transform {
  bytesWritten = 0;
  readonly #coder: Coder;
  readonly #flushesAlways: boolean;

  constructor(name: string, options: Options = {}) {
    super();
    this.#coder = new Coder(KINDS[name]!, options, (data) => this.push(data));
    this.#flushesAlways = Boolean(options.flush);
  }

  flush(...args: unknown[]): void {
    const callback = args.find((argument) => typeof argument === "function") as Done | undefined;
    if (this.writableEnded) running().loop.nextTick(() => callback?.());
    else this.write(Buffer.alloc(0), callback);
  }

  close(callback?: Done): void {
    if (callback) this.once("close", callback);
    this.destroy();
  }

  override _transform(chunk: Buffer, _encoding: BufferEncoding, done: Done): void {
    this.bytesWritten += chunk.length;
    attempt(() => {
      if (chunk.length > 0) this.#coder.push(chunk, false);
      if (chunk.length === 0 || this.#flushesAlways) this.#coder.flush();
    }, done);
  }

  override _flush(done: Done): void {
    attempt(() => this.#coder.push(Buffer.alloc(0), true), done);
  }
}

function functionsFor(name: string): [string, unknown][] {
  const verb = name[0]!.toLowerCase() + name.slice(1);
  function atOnce(data: unknown, options: Options = {}): Buffer {
    const chunks: Buffer[] = [];
    new Coder(KINDS[name]!, options, (chunk) => chunks.push(chunk)).push(toBytes(data, null, "buffer"), true);
    return Buffer.concat(chunks);
  }
  function later(data: unknown, ...rest: unknown[]): void {
    const callback = rest.pop() as (error: Error | null, result?: Buffer) => void;
    requireFunction(callback);
    let result: Buffer;
    attempt(
      () => (result = atOnce(data, rest[0] as Options)),
      (error) => running().loop.complete(() => (error ? callback(error) : callback(null, result))),
    );
  }
  const Stream = class extends ZlibStream {
    constructor(options?: Options) {
      super(name, options);
    }
  };
  return [
    [name, Object.defineProperty(Stream, "name", { value: name })],
    [`create${name}`, (options?: Options) => new Stream(options)],
    [`${verb}Sync`, atOnce],
    [verb, later],
  ];
}

const functions = Object.fromEntries(Object.keys(KINDS).flatMap(functionsFor));

export const zlib = { ...constants, ...functions, constants, crc32 };

/** Packages look whether Brotli and Zstandard are there, and must not find stand-ins. */
export const zlibForPackages = { ...zlib };

export const unzipSync = functions["unzipSync"] as (data: Buffer) => Buffer;
