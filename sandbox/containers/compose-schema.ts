import { z } from "zod";

const text = z.union([z.string(), z.number(), z.boolean()], "must be a string").transform(String);

function list<Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> {
  return z.array(item, 'must be a list, with "- " before each item').optional();
}

const port = z.union(
  [text, z.object({ target: text, published: text.optional() })],
  'must be a string such as "5672:5672", with no space after the colon',
);

const mount = z.union(
  [z.string(), z.object({ source: z.string().optional(), target: z.string() })],
  'must be a string such as "data:/var/lib/rabbitmq", with no space after the colon',
);

const environment = z.union(
  [z.array(z.string()), z.record(z.string(), text.nullable())],
  'must be lines of "NAME: value", or else of "- NAME=value"',
);

const quoted = z.string("must be a string: put it in quotes");

/** `[a, b]`, or a mapping with those keys. */
const names = z.union(
  [z.array(z.string()), z.record(z.string(), z.unknown())],
  'must be a list, with "- " before each item',
);

const duration = z.string("must be a duration with its unit, such as 10s").optional();
const healthcheck = z.strictObject(
  {
    test: z.unknown().optional(),
    disable: z.unknown().optional(),
    retries: z.unknown().optional(),
    interval: duration,
    timeout: duration,
    start_period: duration,
    start_interval: duration,
  },
  "must be a mapping: indent its settings below it",
);

/** Settings that real Compose accepts and that change nothing here. */
const IGNORED = `annotations attach cap_add cap_drop command configs cpus cpu_shares deploy develop dns domainname
  entrypoint expose extra_hosts init labels links logging mem_limit mem_reservation platform privileged pull_policy
  read_only secrets security_opt shm_size stdin_open stop_grace_period stop_signal sysctls tmpfs tty ulimits user
  working_dir`.split(/\s+/);

const service = z.strictObject(
  {
    ...(Object.fromEntries(IGNORED.map((key) => [key, z.unknown().optional()])) as object),
    image: z.string("must be a string such as rabbitmq:4-management").optional(),
    build: z
      .union([z.string(), z.object({ context: z.string().optional(), dockerfile: z.string().optional() })])
      .optional(),
    container_name: quoted.optional(),
    hostname: quoted.optional(),
    restart: z.string("must be no, always, on-failure or unless-stopped").optional(),
    depends_on: names.optional(),
    networks: names.optional(),
    network_mode: z.string().optional(),
    profiles: list(z.string()),
    ports: list(port),
    volumes: list(mount),
    environment: environment.optional(),
    env_file: z
      .union([
        z.string(),
        z.array(z.union([z.string(), z.object({ path: z.string(), required: z.boolean().optional() })])),
      ])
      .optional(),
    healthcheck: healthcheck.optional(),
  },
  "must be a mapping: indent its settings below it",
);

export const composeSchema = z.strictObject(
  {
    version: z.unknown().optional(),
    name: z.string().optional(),
    services: z.record(z.string(), service, "must be a mapping: indent each service below it"),
    volumes: z
      .record(
        z.string(),
        z.object({ name: z.string().optional(), external: z.unknown().optional() }).nullable(),
        "must be a mapping",
      )
      .nullish(),
    networks: z.record(z.string(), z.unknown(), "must be a mapping").nullish(),
    configs: z.unknown().optional(),
    secrets: z.unknown().optional(),
  },
  'must be a mapping that starts with "services:"',
);

export type ComposeDocument = z.infer<typeof composeSchema>;
export type ComposeService = z.infer<typeof service>;
