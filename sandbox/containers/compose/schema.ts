// What a compose file may hold. Each short form becomes the long one that `docker compose config` prints.

import { z } from "zod";
import { splitOnce } from "../../text/split-once";
import { parseDuration, parseMount, parsePorts, parseRestart, splitCommand } from "../syntax";

const IS_LIST = 'must be a list, with "- " before each item';
const IS_MAPPING = "must be a mapping: indent its settings below it";

/** They change nothing that a program here could notice. */
const HARMLESS = `annotations blkio_config cap_add cap_drop cgroup cgroup_parent cpu_count cpu_percent cpu_period
  cpu_quota cpu_rt_period cpu_rt_runtime cpu_shares cpuset develop device_cgroup_rules dns dns_opt dns_search
  domainname group_add isolation label_file mac_address mem_reservation mem_swappiness memswap_limit
  oom_kill_disable oom_score_adj platform privileged pull_refresh_after runtime security_opt shm_size storage_opt
  sysctls ulimits user userns_mode`.split(/\s+/);
/** The service runs without them, and a warning says so. */
export const NOT_ENFORCED = ["cpus", "logging", "mem_limit", "pids_limit", "read_only"];
/** The service does not run. */
export const NOT_SIMULATED = `credential_spec devices external_links gpus ipc models pid post_start pre_start pre_stop
  provider use_api_socket uts volumes_from`.split(/\s+/);

function anyValueFor(keys: string[]): object {
  return Object.fromEntries(keys.map((key) => [key, z.unknown().optional()]));
}

function parsedBy<Value>(parse: (text: string) => Value | undefined, complain: (text: string) => string) {
  return (text: string, context: z.RefinementCtx): Value => {
    const value = parse(text);
    if (value === undefined) context.addIssue({ code: "custom", message: complain(text) });
    return value!;
  };
}

const text = z.union([z.string(), z.number(), z.boolean()], "must be a string").transform(String);
const quoted = z.string("must be a string: put it in quotes");
// A value that comes from a variable is always text.
const flag = z.union([z.boolean(), z.stringbool()], "must be true or false");
const count = z.union([z.int().min(0), z.string().regex(/^\d+$/).transform(Number)], "must be a whole number");
const DURATION = "must be a duration with its unit, such as 10s";
const duration = z.string(DURATION).refine((value) => parseDuration(value) !== undefined, DURATION);
const list = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> => z.array(item, IS_LIST);
const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), list(item));
/** `short` turns a string or a number into the mapping that it stands for. */
const expanded = <Long extends z.ZodType>(
  short: (value: string, context: z.RefinementCtx) => unknown,
  long: Long,
): z.ZodType<z.output<Long>> =>
  z.preprocess(
    (value, context) => (/string|number/.test(typeof value) ? short(String(value as string), context) : value),
    long,
  );

const pairs = z
  .union(
    [z.array(z.string()), z.record(z.string(), text.nullable())],
    'must be lines of "NAME: value", or else of "- NAME=value"',
  )
  .transform((given): Record<string, string | null> => {
    if (!Array.isArray(given)) return given;
    return Object.fromEntries(given.map((pair) => splitOnce(pair, "=")).map(([name, value]) => [name, value ?? null]));
  });

/** `[a, b]` stands for a mapping with those keys. */
const byName = <Value extends z.ZodType>(value: Value, fallback: unknown): z.ZodType<Record<string, z.output<Value>>> =>
  z.preprocess(
    (given) => (Array.isArray(given) ? Object.fromEntries(given.map((name) => [name, fallback])) : given),
    z.record(z.string(), value, IS_LIST),
  );

const words = expanded(
  parsedBy(
    (line) => splitCommand(line)?.words,
    () => "has a quote that is not closed",
  ),
  z.array(z.string("must be a string: put it in quotes"), "must be a string or a list").nullable(),
);

const longPort = z.looseObject({
  host_ip: z.string().optional(),
  target: count,
  published: text.optional(),
  protocol: z.string().default("tcp"),
});
const ports = list(
  z
    .union([text, longPort], 'must be a string such as "5672:5672", with no space after the colon')
    .transform((port, context) =>
      typeof port === "string"
        ? parsedBy(
            parsePorts,
            (typed) => `: invalid port "${typed}". Write it as "5672:5672", this machine's port first.`,
          )(port, context)
        : [port],
    ),
).transform((groups) => groups.flat());

const MOUNT = 'must be a string such as "data:/var/lib/rabbitmq", with no space after the colon';
const mount = expanded(
  (typed, context) => {
    const { readOnly, ...rest } = parsedBy(parseMount, () => MOUNT)(typed, context) ?? {};
    return { ...rest, ...(readOnly && { read_only: true }) };
  },
  z.looseObject(
    {
      type: z.string(MOUNT),
      source: z.string().optional(),
      target: z.string(MOUNT),
      read_only: flag.optional(),
      bind: z.looseObject({ create_host_path: flag.optional() }).optional(),
      volume: z.looseObject({ subpath: z.string().optional() }).optional(),
    },
    MOUNT,
  ),
);

const grant = expanded((source) => ({ source }), z.looseObject({ source: z.string(), target: z.string().optional() }));

const build = expanded(
  (context) => ({ context }),
  z.strictObject(
    {
      ...anyValueFor(
        `additional_contexts cache_from cache_to entitlements extra_hosts isolation labels network no_cache
        no_cache_filter platforms privileged provenance pull sbom secrets shm_size ssh ulimits`.split(/\s+/),
      ),
      context: z.string().optional(),
      dockerfile: z.string().optional(),
      dockerfile_inline: z.string().optional(),
      target: z.string().optional(),
      args: pairs.optional(),
      tags: list(z.string()).optional(),
    },
    IS_MAPPING,
  ),
);

const healthcheck = z
  .strictObject(
    {
      test: expanded(
        (line) => ["CMD-SHELL", line],
        list(quoted).refine(
          ([kind]) => kind === undefined || /^(CMD|CMD-SHELL|NONE)$/.test(kind),
          'must start either by "CMD", "CMD-SHELL" or "NONE"',
        ),
      ),
      disable: flag,
      retries: count,
      interval: duration,
      timeout: duration,
      start_period: duration,
      start_interval: duration,
    },
    IS_MAPPING,
  )
  .partial();

const CONDITIONS = ["service_started", "service_healthy", "service_completed_successfully"] as const;
const dependency = z.strictObject(
  {
    condition: z.enum(CONDITIONS, `must be one of ${CONDITIONS.join(", ")}`),
    required: flag.default(true),
    restart: flag.optional(),
  },
  'must have a "condition:" below it',
);

const deploy = z.looseObject({
  replicas: count.optional(),
  restart_policy: z.looseObject({ condition: z.string().optional(), max_attempts: count.optional() }).optional(),
});

const RESTART = "must be no, always, on-failure or unless-stopped";
const service = z
  .strictObject(
    {
      ...anyValueFor([...HARMLESS, ...NOT_ENFORCED, ...NOT_SIMULATED]),
      image: z.string("must be a string such as rabbitmq:4.2-management"),
      build,
      pull_policy: z.string(),
      extends: expanded((name) => ({ service: name }), z.object({ service: z.string(), file: z.string().optional() })),
      container_name: quoted,
      hostname: quoted,
      entrypoint: words,
      command: words,
      working_dir: z.string(),
      environment: pairs,
      env_file: oneOrMore(
        expanded(
          (path) => ({ path }),
          z.object({ path: z.string(), required: flag.optional(), format: z.string().optional() }),
        ),
      ),
      labels: pairs,
      ports,
      expose: list(text),
      networks: byName(
        z
          .looseObject({ aliases: list(z.string()), ipv4_address: z.string() })
          .partial()
          .nullable(),
        null,
      ),
      network_mode: z.string(),
      links: list(z.string()),
      extra_hosts: z
        .union([z.array(z.string()), z.record(z.string(), z.string())], IS_LIST)
        .transform((hosts) =>
          Array.isArray(hosts)
            ? hosts.map((host) => host.replace(/[=:]/, "="))
            : Object.entries(hosts).map((pair) => pair.join("=")),
        ),
      volumes: list(mount),
      tmpfs: oneOrMore(z.string()),
      configs: list(grant),
      secrets: list(grant),
      depends_on: byName(dependency, { condition: "service_started" }),
      healthcheck,
      restart: z.string(RESTART).refine(parseRestart, RESTART),
      deploy: deploy.nullable(),
      scale: count,
      profiles: list(z.string()),
      stop_grace_period: duration,
      stop_signal: z.string(),
      init: flag,
      tty: flag,
      stdin_open: flag,
      attach: flag,
    },
    IS_MAPPING,
  )
  .partial();

const resource = z
  .looseObject({
    name: z.string(),
    external: z.union([flag, z.object({ name: z.string() })]),
    driver: z.string(),
    driver_opts: z.record(z.string(), text),
    internal: flag,
    file: z.string(),
    content: z.string(),
    environment: z.string(),
  })
  .partial();
const resources = z.record(z.string(), resource.nullable(), "must be a mapping").nullable();

export const composeSchema = z
  .strictObject(
    {
      version: z.unknown(),
      name: z.string(),
      include: list(expanded((path) => ({ path }), z.strictObject({ path: oneOrMore(z.string()) }))),
      services: z.record(z.string(), service, "must be a mapping: indent each service below it"),
      volumes: resources,
      networks: resources,
      configs: resources,
      secrets: resources,
      models: z.unknown(),
    },
    'must be a mapping that starts with "services:"',
  )
  .partial();

export type ComposeDocument = z.infer<typeof composeSchema>;
export type Service = z.infer<typeof service>;
export type Resource = z.infer<typeof resource>;
export type ResourceKind = "volumes" | "networks" | "configs" | "secrets";
