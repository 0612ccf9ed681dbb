// All that differs between the releases of RabbitMQ that the simulator follows. 4.2 is held to recordings of real
// nodes. 4.3 is not recorded: it follows the source of 4.3.5.

import { AmqpError } from "../amqp/amqp-error";
import type { ReleaseName } from "../events/broker-events";

const DEPRECATED_FEATURES = ["transient_nonexcl_queues", "global_qos", "queue_master_locator"] as const;
export type DeprecatedFeature = (typeof DEPRECATED_FEATURES)[number];

export interface Release {
  name: ReleaseName;
  version: string;
  quorumMachineVersion: number;
  /** The smallest `frame_max` that a client may ask for. */
  minFrameBytes: number;
  /** Whether deprecated features work unless `permits` says otherwise. */
  permitsDeprecated: boolean;
  /** The settings `deprecated_features.permit.*`. */
  permits: Partial<Record<DeprecatedFeature, boolean>>;
  /** What a quorum queue and its consumers take, and what a policy may say, beyond those of 4.2. */
  quorumArguments: readonly string[];
  quorumConsumerArguments: readonly string[];
  /** Policy keys that it does not know. */
  unknownPolicyKeys: readonly string[];
  /** The first storage of classic queues. With it went the check of `x-queue-mode`. */
  classicQueuesV1: boolean;
  /** A quorum queue has 32 priorities and always serves the highest. Otherwise it has two, which share its time. */
  strictPriorities: boolean;
  /** `basic.reject` and a lost consumer count towards the delivery limit, but `basic.nack` does not. */
  countsOnlyFailures: boolean;
  /** Quorum queues time consumers out, and other queues never do. Otherwise each channel does, by closing. */
  queuesTimeConsumers: boolean;
  /** How long a quorum queue leaves messages with a consumer whose node it has lost. */
  disconnectedTimeoutMs: number;
  purgesDeadLetters: boolean;
  passiveNeedsPermission: boolean;
}

const RETRY_KEYS = ["delayed-retry-type", "delayed-retry-min", "delayed-retry-max", "consumer-disconnected-timeout"];

export const RELEASES: Record<ReleaseName, Release> = {
  "4.2": {
    name: "4.2",
    version: "4.2.5",
    quorumMachineVersion: 7,
    minFrameBytes: 8192,
    permitsDeprecated: true,
    permits: {},
    quorumArguments: [],
    quorumConsumerArguments: [],
    unknownPolicyKeys: RETRY_KEYS,
    classicQueuesV1: true,
    strictPriorities: false,
    countsOnlyFailures: false,
    queuesTimeConsumers: false,
    disconnectedTimeoutMs: 0,
    purgesDeadLetters: false,
    passiveNeedsPermission: false,
  },
  "4.3": {
    name: "4.3",
    version: "4.3.5",
    quorumMachineVersion: 8,
    minFrameBytes: 8192,
    permitsDeprecated: false,
    permits: {},
    quorumArguments: ["consumer-timeout", ...RETRY_KEYS].map((key) => `x-${key}`),
    quorumConsumerArguments: ["x-consumer-timeout"],
    unknownPolicyKeys: ["queue-mode"],
    classicQueuesV1: false,
    strictPriorities: true,
    countsOnlyFailures: true,
    queuesTimeConsumers: true,
    disconnectedTimeoutMs: 60_000,
    purgesDeadLetters: true,
    passiveNeedsPermission: true,
  },
};

export const DEFAULT_RELEASE = RELEASES["4.2"];

/** What runs for an image's tag, such as `4.2.5-management`. One that names no minor release means the newest. */
export function releaseFor(tag: string): Release {
  const [, major = Infinity, minor = Infinity] = /^(\d+)(?:\.(\d+))?/.exec(tag) ?? [];
  const isBefore = (fourPoint: number): boolean => (Number(major) - 4 || Number(minor) - fourPoint) < 0;
  // The clients of its time ask for frames that later releases refuse.
  if (isBefore(1)) return { ...RELEASES["4.2"], minFrameBytes: 4096 };
  return RELEASES[isBefore(3) ? "4.2" : "4.3"];
}

/** The release as a `rabbitmq.conf` changes it. */
export function configuredRelease(release: Release, setting: (key: string) => string | undefined): Release {
  const entries = DEPRECATED_FEATURES.flatMap((feature) => {
    const value = setting(`deprecated_features.permit.${feature}`);
    return value === undefined ? [] : [[feature, value === "true"] as const];
  });
  return { ...release, permits: Object.fromEntries(entries) };
}

export function isPermitted({ permits, permitsDeprecated }: Release, feature: DeprecatedFeature): boolean {
  return permits[feature] ?? permitsDeprecated;
}

export function requirePermitted(release: Release, feature: DeprecatedFeature): void {
  if (isPermitted(release, feature)) return;
  const setting = (value: boolean): string => `    "deprecated_features.permit.${feature} = ${value}"`;
  const why = release.permitsDeprecated
    ? [
        "Its use is not permitted per the configuration (overriding the default, which is permitted):",
        setting(false),
        "Its use will not be permitted by default in a future minor RabbitMQ version and the feature will be removed from a future major RabbitMQ version; actual versions to be determined.",
      ]
    : [
        "By default, this feature is not permitted anymore.",
        "The feature will be removed from a future major RabbitMQ version, regardless of the configuration; actual version to be determined.",
      ];
  const remedy =
    "To continue using this feature when it is not permitted by default, set the following parameter in your configuration:";
  throw new AmqpError(
    "INTERNAL_ERROR",
    [`Feature \`${feature}\` is deprecated.`, ...why, remedy, setting(true)].join("\n"),
  );
}
