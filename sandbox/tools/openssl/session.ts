import { encodeText } from "../../bytes/text";
import type { X509 } from "../../kernel/tls/library";
import { ToolError } from "../../shell/tool-error";
import { writeText } from "../../kernel/streams";
import { splitOnce } from "../../text/split-once";
import type { Certificate, Chance, PrivateKey } from "../../x509";
import type { Call } from "../call";

export const DIGESTS = "sha1 sha256 sha384 sha512";
export const CIPHERS = "aes128 aes192 aes256 aes-128-cbc aes-256-cbc des3";

/** One run of a subcommand. OpenSSL's options are words after one dash, so `Options` cannot read them. */
export class Session {
  readonly operands: string[] = [];
  readonly given: [name: string, value: string][] = [];
  readonly chance: Chance;

  /** In `spec`, an option that takes a value ends in `=`. */
  constructor(
    readonly call: Call,
    readonly x509: X509,
    spec: string,
  ) {
    const known = spec.split(/\s+/).filter(Boolean);
    const rest = call.args.toReversed();
    for (let arg = rest.pop(); arg !== undefined; arg = rest.pop()) {
      const [name, attached] = splitOnce(arg.replace(/^--?/, ""), "=");
      if (!/^-./.test(arg)) this.operands.push(arg);
      else if (known.includes(name)) this.given.push([name, ""]);
      else if (known.includes(`${name}=`))
        this.given.push([name, attached ?? rest.pop() ?? this.fail(`option ${arg} needs a value`)]);
      else
        this.fail(
          `unknown option ${arg}\nIn this simulated machine, it has ${known.map((each) => `-${each.replace("=", "")}`).join(" ")}`,
        );
    }
    const { pace, random } = call.machine;
    // A run on the virtual clock is the same every time. A key that a learner keeps must be a real secret.
    this.chance = pace.virtualTime
      ? { bytes: (length) => random.bytes(length), breathe: () => Promise.resolve() }
      : { bytes: x509.secretBytes, breathe: () => call.task.sleep(0) };
  }

  fail(reason: string): never {
    throw new ToolError(`${this.call.name}: ${reason}`);
  }

  /** The last that was given of these options, which spaces separate. */
  which(names: string): string | undefined {
    return this.given.findLast(([name]) => names.split(" ").includes(name))?.[0];
  }

  has(names: string): boolean {
    return this.which(names) !== undefined;
  }

  values(option: string): string[] {
    return this.given.filter(([name]) => name === option).map(([, value]) => value);
  }

  value(option: string): string | undefined {
    return this.values(option).at(-1);
  }

  integer(option: string): number | undefined {
    const text = this.value(option);
    if (text !== undefined && !/^-?\d{1,9}$/.test(text)) this.fail(`-${option} needs a whole number, not "${text}"`);
    return text === undefined ? undefined : Number(text);
  }

  /** Reads a file, or else standard input, and names it in any error. */
  async read<Value>(name: string | undefined, parse: (text: string) => Value | Promise<Value>): Promise<Value> {
    const { call } = this;
    const title = name ?? "standard input";
    const text = call.textOf(await call.bytes(name ?? "-"), title);
    try {
      return await parse(text);
    } catch (error) {
      if (!(error instanceof this.x509.X509Error) || error.problem === "unsupported") throw error;
      return this.fail(`could not read ${title}: ${error.message}`);
    }
  }

  certificates(name: string | undefined): Promise<Certificate[]> {
    return this.read(name, (text) => this.x509.certificatesIn(text));
  }

  key(name: string | undefined): Promise<PrivateKey> {
    return this.read(name, async (text) => {
      const isLocked = text.includes("BEGIN ENCRYPTED");
      return this.x509.keyIn(
        text,
        isLocked ? await this.password("passin", `Enter pass phrase for ${name}:`) : undefined,
      );
    });
  }

  /** To a file, or else to standard output. */
  write(name: string | undefined, text: string): void {
    const { call } = this;
    if (name === undefined || name === "-" || name === "/dev/stdout") return call.print(text);
    if (name === "/dev/null") return;
    const path = call.path(name);
    if (call.files.isFolder(path)) this.fail(`can't open "${name}" for writing: Is a directory`);
    if (!call.files.isFolder(call.path(`${path}/..`)))
      this.fail(`can't open "${name}" for writing: No such file or directory`);
    call.files.apply({ op: "write", path, data: encodeText(text) });
  }

  async writeKey(name: string | undefined, key: PrivateKey, isLocked: boolean): Promise<void> {
    const option = this.has("pass") ? "pass" : "passout";
    const password = isLocked ? await this.password(option, "Enter PEM pass phrase:") : undefined;
    if (isLocked && !this.has(option) && password !== (await this.ask("Verifying - Enter PEM pass phrase:")))
      this.fail("the pass phrases differ");
    this.write(name, this.x509.keyToPem(key, password, this.chance));
  }

  /** Undefined at the end of the input. */
  async ask(prompt: string): Promise<string | undefined> {
    writeText(this.call.stdio.stderr, prompt);
    for await (const line of this.call.lines("-")) return line.replace(/\r?\n$/, "");
    return undefined;
  }

  private async password(option: string, prompt: string): Promise<string> {
    const [kind, rest = ""] = splitOnce(this.value(option) ?? "stdin", ":");
    if (kind === "pass") return rest;
    if (kind === "env") return this.call.env[rest] ?? this.fail(`there is no variable ${rest}`);
    if (kind === "file") return this.read(rest, (text) => text.split("\n")[0]!);
    if (kind !== "stdin") this.fail(`-${option} takes pass:TEXT, env:VARIABLE, file:NAME or stdin`);
    return (
      (await this.ask(prompt)) ||
      this.fail(
        `no pass phrase was given. Type one, or give -${option} pass:TEXT. With req, -nodes makes a key that has none`,
      )
    );
  }
}
