import { Command } from "commander";
import manifest from "../package.json";
import { failOnLostOutput } from "./standard-output";
import { UserError } from "./user-error";

/** Each is built from `cli/commands/`, to lie beside this file. */
const COMMANDS = ["new", "serve", "build", "check", "run", "grade", "work", "test", "exec", "class", "broker", "ctl"];

const program = new Command("warren").description(manifest.description).version(manifest.version).showHelpAfterError();

// Loading every command would slow them all, so only help and typing errors do.
const wanted = COMMANDS.filter((name) => name === process.argv[2]);
for (const name of wanted.length > 0 ? wanted : COMMANDS) {
  const url = new URL(`${name}.js`, import.meta.url);
  const { register } = (await import(url.href)) as { register: (program: Command) => void };
  register(program);
}

failOnLostOutput();
try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(`warren: ${error.message}`);
  process.exit(1);
}
