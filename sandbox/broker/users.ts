import { md5 } from "@noble/hashes/legacy.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { AmqpError } from "../amqp/amqp-error";
import { encodeString } from "../amqp/strings";
import { fromBase64, toBase64 } from "../bytes/base64";
import { preconditionFailed } from "./errors";
import { compilePattern } from "./pattern";

/** Regular expressions over the names of queues and exchanges. */
export interface Permissions {
  configure: string;
  write: string;
  read: string;
}

/** Regular expressions over the routing keys of one topic exchange. */
export type TopicPermissions = Omit<Permissions, "configure">;

export interface User {
  readonly name: string;
  tags: string[];
  /** Base64 of a 4-byte salt and the hash of salt and password, as in RabbitMQ's definitions. Empty for no password. */
  passwordHash: string;
  hashingAlgorithm: string;
  /** By vhost. */
  readonly permissions: Map<string, Permissions>;
  /** By vhost, then by exchange. */
  readonly topicPermissions: Map<string, Map<string, TopicPermissions>>;
}

export interface UserChanges {
  password?: string;
  passwordHash?: string;
  hashingAlgorithm?: string;
  tags?: string[];
}

const SALT_BYTES = 4;
const DEFAULT_ALGORITHM = "rabbit_password_hashing_sha256";
const HASHES = new Map<string, (bytes: Uint8Array) => Uint8Array>([
  [DEFAULT_ALGORITHM, sha256],
  ["rabbit_password_hashing_sha512", sha512],
  ["rabbit_password_hashing_md5", md5],
]);
const BASE64 = /^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

export class Users {
  private readonly byName = new Map<string, User>();

  constructor(private readonly randomBytes: (length: number) => Uint8Array) {}

  get(name: string): User | undefined {
    return this.byName.get(name);
  }

  list(): User[] {
    return [...this.byName.values()];
  }

  /** Adds a user, or changes what is given of an existing one. */
  put(name: string, { password, passwordHash, hashingAlgorithm = DEFAULT_ALGORITHM, tags }: UserChanges = {}): User {
    if (!HASHES.has(hashingAlgorithm)) throw preconditionFailed(`unknown hashing algorithm '${hashingAlgorithm}'`);
    if (passwordHash && (passwordHash.length > 1024 || !BASE64.test(passwordHash))) {
      throw preconditionFailed(`the password hash of user '${name}' is not base64`);
    }
    const user: User = this.byName.get(name) ?? {
      name,
      tags: [],
      passwordHash: "",
      hashingAlgorithm,
      permissions: new Map(),
      topicPermissions: new Map(),
    };
    const hash =
      password === undefined ? passwordHash : salted(hashingAlgorithm, this.randomBytes(SALT_BYTES), password);
    if (hash !== undefined) Object.assign(user, { passwordHash: hash, hashingAlgorithm });
    if (tags) user.tags = [...tags];
    this.byName.set(name, user);
    return user;
  }

  /** A blank password never logs in. */
  withPassword(name: string, password: string): User | undefined {
    const user = this.byName.get(name);
    if (!user || password === "") return undefined;
    const salt = fromBase64(user.passwordHash).subarray(0, SALT_BYTES);
    return salted(user.hashingAlgorithm, salt, password) === user.passwordHash ? user : undefined;
  }

  setPermissions(name: string, vhost: string, { configure, write, read }: Permissions): void {
    const user = this.existing(name);
    for (const pattern of [configure, write, read]) compilePattern(pattern);
    user.permissions.set(vhost, { configure, write, read });
  }

  clearPermissions(name: string, vhost: string): void {
    this.existing(name).permissions.delete(vhost);
  }

  setTopicPermissions(name: string, vhost: string, exchange: string, { write, read }: TopicPermissions): void {
    const { topicPermissions } = this.existing(name);
    for (const pattern of [write, read]) compilePattern(pattern);
    topicPermissions.set(vhost, new Map(topicPermissions.get(vhost)).set(exchange, { write, read }));
  }

  clearTopicPermissions(name: string, vhost: string, exchange?: string): void {
    const { topicPermissions } = this.existing(name);
    if (exchange === undefined) topicPermissions.delete(vhost);
    else topicPermissions.get(vhost)?.delete(exchange);
  }

  /** `Broker.deleteUser` also closes the user's connections. */
  remove(name: string): void {
    this.byName.delete(this.existing(name).name);
  }

  private existing(name: string): User {
    const user = this.byName.get(name);
    if (!user) throw new AmqpError("NOT_FOUND", `no user '${name}'`);
    return user;
  }
}

function salted(algorithm: string, salt: Uint8Array, password: string): string {
  const hash = HASHES.get(algorithm)!(Uint8Array.from([...salt, ...encodeString(password)]));
  return toBase64(Uint8Array.from([...salt, ...hash]));
}

/** RabbitMQ's stand-in for a connection from within the broker. */
export function internalUser(vhosts: Iterable<string>): User {
  const permissions = new Map(Array.from(vhosts, (name) => [name, { configure: ".*", write: ".*", read: ".*" }]));
  return {
    name: "none",
    tags: ["impersonator"],
    passwordHash: "",
    hashingAlgorithm: DEFAULT_ALGORITHM,
    permissions,
    topicPermissions: new Map(),
  };
}
