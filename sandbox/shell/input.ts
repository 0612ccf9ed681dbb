import { Pipe, type Sink, type Source } from "../kernel/streams";
import type { Task } from "./task";

export interface ShellStdio {
  stdin: Input;
  stdout: Sink;
  stderr: Sink;
}

/** Standard input that several commands read in turn, so that `read` can take one line and leave the rest. */
export class Input implements Source {
  readonly tty: boolean;
  /** Null is the end of input, which in a terminal may come more than once. */
  private readonly held: (Uint8Array | null)[] = [];

  constructor(private readonly source: Source) {
    this.tty = source.tty;
  }

  static of(data: Uint8Array): Input {
    const pipe = new Pipe();
    pipe.write(data);
    pipe.end();
    return new Input(pipe);
  }

  read(onData: (data: Uint8Array | null) => void): () => void {
    for (const data of this.held.splice(0)) {
      onData(data);
      if (!data) return () => {};
    }
    return this.source.read(onData);
  }

  async next(task: Task): Promise<Uint8Array | null> {
    if (this.held.length === 0) {
      let stop: (() => void) | undefined;
      const arrival = new Promise<void>((resolve) => {
        stop = this.source.read((data) => {
          this.held.push(data);
          stop?.();
          resolve();
        });
      });
      await task.wait(arrival).finally(stop);
    }
    return this.held.shift() ?? null;
  }

  unread(data: Uint8Array): void {
    if (data.length > 0) this.held.unshift(data);
  }
}
