// What each key of rabbitmq.conf does here. A key is applied, or changes nothing that a learner sees, or is refused.

import type { Broker } from "../../broker";
import type { FileSystem } from "../../kernel/file-system";
import { ToolError } from "../../shell/tool-error";
import { NotSimulated } from "../errors";
import { ALT_NAME_TYPES, type CertificateLogin, LOGIN_SOURCES } from "./certificate-login";
import { readEntries, type Entry } from "./config-files";

export const AMQP_PORT = 5672;
export const MANAGEMENT_PORT = 15_672;
export const METRICS_PORT = 15_692;
export const DATA_FOLDER = "/var/lib/rabbitmq";

/** What `vm_memory_high_watermark.relative` is a share of. */
const MACHINE_MEMORY_BYTES = 2 * 1024 ** 3;
/** People set a limit above this to raise the disk alarm, which is not simulated. */
const FREE_DISK_BYTES = 50e9;

export interface ListenerAddress {
  address: string;
  port: number;
}

export class Settings {
  /** Every key that was given, with its last value. */
  readonly values = new Map<string, string>();
  /** By the last part of their key. Undefined for the usual one. */
  amqpListeners: Map<string, ListenerAddress> | undefined;
  readonly tls = {
    listeners: new Map<string, ListenerAddress>(),
    verifiesPeer: false,
    /** Undefined is as true wherever the peer is verified, as in Erlang. */
    needsPeerCertificate: undefined as boolean | undefined,
    depth: 10,
    /** Undefined for all. */
    versions: undefined as Set<string> | undefined,
    handshakeTimeoutMs: 5000,
    login: { from: "distinguished_name" } as CertificateLogin,
  };
  /** By the last part of their key. Undefined for the usual ones. */
  mechanisms: Map<string, string> | undefined;
  readonly management: ListenerAddress = { address: "", port: MANAGEMENT_PORT };
  readonly metrics: ListenerAddress = { address: "", port: METRICS_PORT };
  metricsPerObject = false;
  readonly limits: Partial<Broker["limits"]> = {};
  readonly defaults = {
    defaultUser: "guest",
    defaultPassword: "guest",
    defaultVhost: "/",
    defaultQueueType: "classic",
  };
  readonly defaultPermissions = { configure: ".*", write: ".*", read: ".*" };
  defaultTags: Set<string> | undefined;
  guestFromAnywhere = false;
  /** A blank node that has these makes no default user or virtual host. */
  definitions: string | undefined;
  /** The management plugin loads these after the defaults have been made. */
  laterDefinitions: string | undefined;
}

/** A value of the wrong kind. The message says what the right kind is. */
class Invalid extends Error {}

function integer(value: string): number {
  if (!/^\d+$/.test(value)) throw new Invalid("a whole number");
  return Number(value);
}

function boolean(value: string): boolean {
  if (!/^(true|false)$/.test(value)) throw new Invalid("true or false");
  return value === "true";
}

function oneOf<Word extends string>(words: readonly Word[], value: string): Word {
  if (!words.includes(value as Word)) throw new Invalid(`one of ${words.join(", ")}`);
  return value as Word;
}

function bytes(value: string): number {
  const [, amount, prefix = "", binary] = /^(\d+)(?:([kmgt])(i)?b?|b)?$/i.exec(value) ?? [];
  if (!amount) throw new Invalid("a size such as 512MB");
  return Number(amount) * (binary ? 1024 : 1000) ** " kmgt".indexOf(prefix.toLowerCase() || " ");
}

function listener(value: string): ListenerAddress {
  const [, address = "", port] = /^(?:(.+):)?(\d{1,5})$/.exec(value) ?? [];
  if (!port) throw new Invalid("a port, or an address and a port");
  return { address, port: Number(port) };
}

/** `name` is the part of the key that the pattern's group caught. False refuses the value as not simulated. */
type Apply = (settings: Settings, value: string, name: string) => unknown;

const limit =
  (name: keyof Broker["limits"], zero = 0): Apply =>
  ({ limits }, value) =>
    (limits[name] = integer(value) || zero);
const onlyIf =
  (usual: RegExp): Apply =>
  (_, value) =>
    usual.test(value);

const TLS: [key: RegExp, apply: Apply][] = [
  [/^listeners\.ssl$/, onlyIf(/^none$/)],
  [/^listeners\.ssl\.(\w+)$/, ({ tls }, value, name) => tls.listeners.set(name, listener(value))],
  // The files are read for each connection. The others choose how bytes are encrypted, and none are.
  [/^ssl_options\.(?:cacertfile|certfile|keyfile|password)$/, () => true],
  [
    /^ssl_options\.(?:ciphers\.\w+|honor_(?:cipher|ecc)_order|client_renegotiation|secure_renegotiate|reuse_sessions|log_alert|log_level|bypass_pem_cache)$/,
    () => true,
  ],
  [
    /^ssl_options\.verify$/,
    ({ tls }, value) => void (tls.verifiesPeer = oneOf(["verify_peer", "verify_none"], value) === "verify_peer"),
  ],
  [/^ssl_options\.fail_if_no_peer_cert$/, ({ tls }, value) => void (tls.needsPeerCertificate = boolean(value))],
  [/^ssl_options\.depth$/, ({ tls }, value) => (tls.depth = integer(value))],
  [
    /^ssl_options\.versions\.\w+$/,
    ({ tls }, value) => (tls.versions ??= new Set()).add(oneOf(["tlsv1.3", "tlsv1.2", "tlsv1.1", "tlsv1"], value)),
  ],
  [/^ssl_handshake_timeout$/, ({ tls }, value) => (tls.handshakeTimeoutMs = integer(value))],
  [
    /^ssl_cert_login_from$/,
    ({ tls }, value) => (tls.login.from = oneOf(LOGIN_SOURCES, value.replace("_alt_", "_alternative_"))),
  ],
  [
    /^ssl_cert_login_san_type$/,
    ({ tls }, value) => Object.hasOwn(ALT_NAME_TYPES, value) && (tls.login.altNameType = value),
  ],
  [/^ssl_cert_login_san_index$/, ({ tls }, value) => (tls.login.altNameIndex = integer(value))],
  [
    /^auth_mechanisms\.(\w+)$/,
    (settings, value, name) =>
      /^(PLAIN|AMQPLAIN|ANONYMOUS|EXTERNAL)$/.test(value) && (settings.mechanisms ??= new Map()).set(name, value),
  ],
];

const APPLIED: [key: RegExp, apply: Apply][] = [
  ...TLS,
  [/^listeners\.tcp$/, (settings, value) => value === "none" && (settings.amqpListeners = new Map())],
  [
    /^listeners\.tcp\.(\w+)$/,
    (settings, value, name) => (settings.amqpListeners ??= new Map()).set(name, listener(value)),
  ],
  [/^management\.(?:tcp|listener)\.port$/, ({ management }, value) => (management.port = integer(value))],
  [/^management\.(?:tcp|listener)\.ip$/, ({ management }, value) => (management.address = value)],
  [/^default_user$/, ({ defaults }, value) => (defaults.defaultUser = value)],
  [/^default_pass$/, ({ defaults }, value) => (defaults.defaultPassword = value)],
  [/^default_vhost$/, ({ defaults }, value) => (defaults.defaultVhost = value)],
  [
    /^default_permissions\.(configure|write|read)$/,
    (settings, value, name) => Object.assign(settings.defaultPermissions, { [name]: value }),
  ],
  [
    /^default_user_tags\.(\w+)$/,
    (settings, value, name) => void (settings.defaultTags ??= new Set())[boolean(value) ? "add" : "delete"](name),
  ],
  [
    /^default_queue_type$/,
    (settings, value) => /^(classic|quorum|stream)$/.test(value) && (settings.defaults.defaultQueueType = value),
  ],
  [/^loopback_users$/, (settings, value) => value === "none" && (settings.guestFromAnywhere = true)],
  [/^loopback_users\.guest$/, (settings, value) => void (settings.guestFromAnywhere = !boolean(value))],
  [/^loopback_users\./, onlyIf(/^false$/)],
  [/^(?:load_definitions|definitions\.local\.path)$/, (settings, value) => (settings.definitions = value)],
  [/^prometheus\.tcp\.port$/, ({ metrics }, value) => (metrics.port = integer(value))],
  [/^prometheus\.tcp\.ip$/, ({ metrics }, value) => (metrics.address = value)],
  [/^prometheus\.return_per_object_metrics$/, (settings, value) => (settings.metricsPerObject = value === "true")],
  [/^management\.load_definitions$/, (settings, value) => (settings.laterDefinitions = value)],
  [/^definitions\.import_backend$/, onlyIf(/local_filesystem$/)],
  [/^heartbeat$/, limit("heartbeatSeconds")],
  [/^frame_max$/, limit("frameBytes", 131_072)],
  [/^channel_max$/, limit("channelsPerConnection", 65_535)],
  [/^max_message_size$/, limit("messageBytes")],
  [/^handshake_timeout$/, limit("handshakeTimeoutMs")],
  [
    /^consumer_timeout$/,
    ({ limits }, value) =>
      (limits.consumerTimeoutMs = /^(undefined|false)$/.test(value) ? 2 ** 31 - 1 : integer(value)),
  ],
  [
    /^consumer_max_per_channel$/,
    (settings, value) => value === "infinity" || limit("consumersPerChannel")(settings, value, ""),
  ],
  [/^vm_memory_high_watermark\.absolute$/, ({ limits }, value) => (limits.memoryBytes = bytes(value))],
  [
    /^vm_memory_high_watermark\.relative$/,
    ({ limits }, value) => {
      if (!(Number(value) >= 0 && Number(value) <= 1)) throw new Invalid("a fraction from 0 to 1");
      limits.memoryBytes = Number(value) * MACHINE_MEMORY_BYTES;
    },
  ],
  [/^disk_free_limit\.absolute$/, (_, value) => bytes(value) < FREE_DISK_BYTES],
  [/^disk_free_limit\.relative$/, (_, value) => Number(value) * MACHINE_MEMORY_BYTES < FREE_DISK_BYTES],
  [/^auth_backends\.\d+$/, onlyIf(/internal$/)],
  [/^(?:proxy_protocol|management\.(?:listener\.ssl|disable_stats|disable_basic_auth))$/, onlyIf(/^false$/)],
  [
    /^deprecated_features\.permit\.(?:transient_nonexcl_queues|global_qos|queue_master_locator)$/,
    (_, value) => void boolean(value),
  ],
  [/^cluster_formation\.peer_discovery_backend$/, onlyIf(/classic_config$/)],
];

function anyOf(names: string): RegExp {
  return new RegExp(`^(${names.trim().split(/\s+/).join("|").replaceAll(".", "\\.")})(\\.|$)`);
}

/** They tune the Erlang machine, the disk, the log or the web page. */
const HARMLESS = anyOf(`background_gc_enabled background_gc_target_interval classic_queue cluster_formation
  cluster_keepalive_interval cluster_name cluster_partition_handling cluster_tags collect_statistics
  collect_statistics_interval default_worker_pool_size definitions.skip_if_unchanged definitions.hashing delegate_count
  distribution erlang hipe_compile log management.cors management.csp management.enable_queue_totals management.headers
  management.hsts management.http_log_dir management.login_session_timeout management.rates_mode
  management.sample_retention_policies management.tcp management_agent memory_monitor_interval message_store_shutdown_timeout
  mirroring_sync_batch_size mnesia_table_loading_retry_limit mnesia_table_loading_retry_timeout motd_file node_tags
  num_acceptors prometheus.tcp queue_index_embed_msgs_below raft reverse_dns_lookups socket_writer sysmon_handler
  tcp_listen_options total_memory_available_override_value vhost_restart_strategy vm_memory_calculation_strategy
  vm_memory_high_watermark_paging_ratio`);

/** RabbitMQ has these too. With any other key it does not start. */
const NOT_SIMULATED =
  anyOf(`amqp1_0 anonymous_login_pass anonymous_login_user auth_backends auth_cache auth_http auth_ldap
  auth_oauth2 aws channel_max_per_node cluster_exchange_limit cluster_queue_limit connection_max credential_validator
  default_limits default_policies default_users definitions deprecated_features event_exchange exchange_types
  initial_frame_max kernel link_max_per_session management message_interceptors metadata_store mqtt net_ticktime
  password_hashing_module prevent_startup_if_node_was_reset product queue_leader_locator queue_master_locator queue_types
  quorum_queue ranch_connection_max runtime_parameters session_max_per_connection shovel ssl_allow_poodle_attack
  ssl_options stomp stream
  tracing trust_store vhost_max web_mqtt web_stomp`);

function applyEntry(settings: Settings, { key, value, place }: Entry): void {
  settings.values.set(key, value);
  const [pattern, apply] = APPLIED.find(([one]) => one.test(key)) ?? [];
  try {
    if (apply ? apply(settings, value, pattern!.exec(key)![1] ?? "") !== false : HARMLESS.test(key)) return;
  } catch (error) {
    if (!(error instanceof Invalid)) throw error;
    throw new ToolError(`${place}: ${key} invalid: "${value}" must be ${error.message}`);
  }
  if (!apply && !NOT_SIMULATED.test(key) && /: line \d+$/.test(place)) {
    throw new ToolError(`${place}: You've tried to set ${key}, but there is no setting with that name.`);
  }
  const setting = apply ? `${key} = ${value}` : key;
  throw new NotSimulated(
    `the RabbitMQ setting ${setting}`,
    `${place}: the simulated RabbitMQ does not have ${setting}.`,
  );
}

/** Throws a `ToolError` for anything with which the node does not start. */
export function readSettings(files: FileSystem, env: Record<string, string>): Settings {
  const settings = new Settings();
  for (const entry of readEntries(files, env)) applyEntry(settings, entry);
  return settings;
}
