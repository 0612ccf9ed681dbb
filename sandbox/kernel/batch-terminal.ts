import { Pipe, TextCapture, type Job, type Stdio } from "./streams";

/** A job in a terminal that nobody watches: its output is kept, and its input comes from code. */
export class BatchTerminal<Started extends Job = Job> {
  readonly stdin = new Pipe();
  readonly stdout: TextCapture;
  readonly stderr: TextCapture;
  readonly job: Started;
  exitCode: number | null = null;

  constructor(
    readonly command: string,
    start: (stdio: Stdio) => Started,
    onText?: (stream: "stdout" | "stderr", text: string) => void,
  ) {
    this.stdout = new TextCapture((text) => onText?.("stdout", text));
    this.stderr = new TextCapture((text) => onText?.("stderr", text));
    this.job = start({ stdin: this.stdin, stdout: this.stdout, stderr: this.stderr });
    void this.job.done.then((exitCode) => (this.exitCode = exitCode));
  }
}
