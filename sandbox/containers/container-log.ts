import type { Sink } from "../kernel/streams";

const MAX_LINES = 10_000;
const MAX_CHARACTERS = 2_000_000;
/** Docker cuts longer lines too. */
const MAX_LINE_LENGTH = 16_384;

export interface LogLine {
  atMs: number;
  /** A notice says where the simulation differs from Docker, and is none of the container's own output. */
  stream: "stdout" | "stderr" | "notice";
  text: string;
}

/** The latest of what a container has printed. */
export class ContainerLog {
  readonly followers = new Set<(line: LogLine) => void>();
  /** How many lines there have ever been. */
  count = 0;
  private kept: LogLine[] = [];
  private characters = 0;
  private readonly unfinished = { stdout: "", stderr: "" };

  constructor(private readonly now: () => number) {}

  /** Those from the `first` on, as far as they are kept. */
  lines(first = 0): LogLine[] {
    return this.kept.slice(Math.max(0, this.kept.length - (this.count - first)));
  }

  sink(stream: "stdout" | "stderr", tty: boolean): Sink {
    const decoder = new TextDecoder();
    return {
      tty,
      write: (data) => {
        const texts = (this.unfinished[stream] + decoder.decode(data, { stream: true })).split("\n");
        this.unfinished[stream] = texts.at(-1)!.length < MAX_LINE_LENGTH ? texts.pop()! : "";
        for (const text of texts) this.add(stream, text);
      },
    };
  }

  add(stream: LogLine["stream"], text: string): void {
    const line = { atMs: this.now(), stream, text };
    this.count++;
    this.characters += text.length;
    this.kept.push(line);
    if (this.kept.length >= 2 * MAX_LINES || this.characters >= 2 * MAX_CHARACTERS) this.dropOldest();
    for (const follower of this.followers) follower(line);
  }

  flush(): void {
    for (const stream of ["stdout", "stderr"] as const) {
      if (this.unfinished[stream]) this.add(stream, this.unfinished[stream]);
      this.unfinished[stream] = "";
    }
  }

  private dropOldest(): void {
    let first = 0;
    while (this.kept.length - first > MAX_LINES || this.characters > MAX_CHARACTERS) {
      this.characters -= this.kept[first++]!.text.length;
    }
    this.kept = this.kept.slice(first);
  }
}
