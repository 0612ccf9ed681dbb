import { fstatSync, writeFileSync } from "node:fs";

const STANDARD_OUTPUT = 1;

/** Where output is redirected to a file, Node takes half a write for a whole one, and `console.log` hides errors. */
export function failOnLostOutput(): void {
  const stats = fstatSync(STANDARD_OUTPUT);
  if (process.stdout.isTTY || !(stats.isFile() || stats.isCharacterDevice())) return;
  process.stdout._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(STANDARD_OUTPUT, chunk);
    } catch (error) {
      console.error(`warren: the output is cut short, so do not use it (${(error as Error).message}).`);
      process.exit(1);
    }
    done();
  };
}
