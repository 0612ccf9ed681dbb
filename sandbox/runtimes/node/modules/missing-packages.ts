import type { SourceLocation } from "../../../events/values";
import type { Effect } from "../../../kernel/protocol";

/** Real packages that people use beside RabbitMQ. Any other unknown name is taken for a typing mistake. */
const WELL_KNOWN = new Set(
  `ajv amqp-connection-manager amqp-ts async axios bcrypt bcryptjs better-sqlite3 bluebird body-parser bull bullmq bunyan
  chai chalk colors commander config cors cron csv csv-parse csv-parser csv-stringify csvtojson date-fns dayjs debug
  dotenv-expand express fast-csv fastify fs-extra got hapi inquirer ioredis jest joi js-yaml jsonwebtoken kafkajs knex koa
  lodash lodash-es luxon mathjs minimist mocha moment mongodb mongoose morgan mqtt ms mysql mysql2 nanoid node-cron
  node-fetch nodemailer p-limit p-queue p-retry papaparse pg picocolors pino prompt-sync protobufjs rabbitmq-amqp-js-client
  rabbitmq-client rabbitmq-stream-js-client ramda rascal readline-sync redis reflect-metadata request rhea rxjs sequelize
  sharp socket.io sqlite3 stompjs superagent typescript ulid underscore undici uuid winston ws yaml yargs zod
  @cloudamqp @faker-js @hapi @nestjs @opentelemetry @prisma @stomp @tensorflow`.split(/\s+/),
);

const INSTEAD: Record<string, string> = {
  uuid: "crypto.randomUUID()",
  nanoid: "crypto.randomUUID()",
  axios: "fetch()",
  "node-fetch": "fetch()",
  express: "http.createServer()",
};

export function isWellKnown(name: string): boolean {
  return WELL_KNOWN.has(name.split("/")[0]!);
}

/**
 * Packages that the program asked for and the sandbox lacks. One is to blame only if the program reports its absence
 * and fails: a program that tries for an optional package and goes on is judged as usual.
 */
export class MissingPackages {
  private readonly missing: { name: string; source?: SourceLocation; explanation: string; printed: boolean }[] = [];

  /** `installed` are the names of packages that the machine has. */
  constructor(private readonly installed: string[]) {}

  /** Gives the explanation, for the error's message. */
  add(name: string, source: SourceLocation | undefined): string {
    const advice = Object.hasOwn(INSTEAD, name) ? ` Use ${INSTEAD[name]} instead.` : "";
    const has =
      this.installed.length > 3
        ? "whose packages `npm list` shows"
        : `which has ${this.installed.join(" and ") || "none"}`;
    const explanation = `The package '${name}' is not available in this sandbox, ${has}.${advice}`;
    if (!this.missing.some((known) => known.name === name))
      this.missing.push({ name, source, explanation, printed: false });
    return explanation;
  }

  notePrinted(text: string): void {
    for (const entry of this.missing) entry.printed ||= text.includes(entry.explanation);
  }

  toBlame(failed: boolean): Effect[] {
    return this.missing
      .filter(({ printed }) => printed && failed)
      .map(({ name, source }) => ({ type: "unsupported", feature: `the package ${name}`, source }));
  }
}
