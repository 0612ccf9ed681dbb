import type { Signal } from "../events/values";
import { SIGNAL_NAMES, SIGNALS } from "./signals";

export type { Signal };

/** How a shell reports a command that a signal ended. */
export const SIGNAL_EXIT_CODES = Object.fromEntries(SIGNAL_NAMES.map((name) => [name, 128 + SIGNALS[name]])) as Record<
  Signal,
  number
>;

/** Anything that runs: a process, or a whole shell line. */
export interface Job {
  /** The exit code. */
  done: Promise<number>;
  /** `alone` is true for a signal to one process id, and false for one to a whole process group. */
  signal(signal: Signal, options?: { alone?: boolean }): void;
}

export interface Sink {
  readonly tty: boolean;
  write(data: Uint8Array): void;
}

export interface Source {
  readonly tty: boolean;
  /** Calls back with each chunk, and with null at the end, until the returned function is called. */
  read(onData: (data: Uint8Array | null) => void): () => void;
}

export interface Stdio {
  stdin: Source;
  stdout: Sink;
  stderr: Sink;
}

export const NO_INPUT: Source = {
  tty: false,
  read(onData) {
    onData(null);
    return () => {};
  },
};

const encoder = new TextEncoder();

export function writeText(sink: Sink, text: string): void {
  sink.write(encoder.encode(text));
}

/** Holds what is written until somebody reads it. */
export class Pipe implements Source, Sink {
  readonly tty = false;
  private held: Uint8Array[] = [];
  private ended = false;
  private reader: ((data: Uint8Array | null) => void) | undefined;

  write(data: Uint8Array): void {
    if (this.reader) this.reader(data);
    else this.held.push(data);
  }

  end(): void {
    this.ended = true;
    this.reader?.(null);
  }

  read(onData: (data: Uint8Array | null) => void): () => void {
    this.reader = onData;
    for (const data of this.held.splice(0)) onData(data);
    if (this.ended) onData(null);
    return () => {
      if (this.reader === onData) this.reader = undefined;
    };
  }
}

export class TextCapture implements Sink {
  readonly tty = false;
  text = "";
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor(private readonly onText?: (text: string) => void) {}

  write(data: Uint8Array): void {
    const text = this.decoder.decode(data, { stream: true });
    this.text += text;
    this.onText?.(text);
  }
}
