// How the node in a container finds and reaches those in others.

import { join } from "pathe";
import type { Node, Surroundings } from "../../broker";
import { asText, encodeText } from "../../bytes/text";
import type { RabbitService } from "./service";
import { DATA_FOLDER } from "./settings";

const PEER_KEY = /^cluster_formation\.classic_config\.nodes\./;

/** A node that is given no cookie makes one up, and keeps it with its data. */
export function cookieOf({ env, container }: RabbitService): string {
  const flag = /-setcookie\s+["']?([^\s"']+)/.exec(env.RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS ?? "")?.[1];
  const given = env.RABBITMQ_ERLANG_COOKIE || flag;
  if (given) return given;
  const { files } = container.guest.host;
  const path = join(env.HOME || DATA_FOLDER, ".erlang.cookie");
  const kept = files.read(path);
  if (kept) return asText(kept)?.trim() ?? kept.join();
  const cookie = container.engine.newId().slice(0, 20).toUpperCase();
  files.apply({ op: "write", path, data: encodeText(cookie) });
  return cookie;
}

export function surroundingsOf({ container }: RabbitService): Surroundings {
  const { rabbitNodes, kernel } = container.engine;
  const { stack } = container.network;
  return {
    find(name) {
      const host = stack.resolve(name.split("@")[1] ?? "");
      return [...rabbitNodes.services].find((peer) => peer.nodeName === name && peer.container.network.stack === host)
        ?.node;
    },
    reaches(peer) {
      const other = rabbitNodes.containerOf(peer);
      // A container that has ended is on no network, which is no cut.
      if (!container.isUp || !other?.isUp) return true;
      return kernel.network.linkState(stack, other.network.stack).state === "open";
    },
  };
}

/** `classic_config`: a blank node joins a listed one that is running. The first to boot finds none, and is the seed. */
export function discoverPeers(
  { settings }: RabbitService,
  node: Node,
  log: (level: "info" | "error", text: string) => void,
): void {
  const names = [...settings.values].filter(([key]) => PEER_KEY.test(key)).map(([, name]) => name);
  if (names.length === 0) return;
  if (!names.includes(node.name)) {
    return log(
      "error",
      `Peer discovery: this node, ${node.name}, is not among ${names.join(", ")}. It starts alone. A node is named after its container's hostname.`,
    );
  }
  const found = names.flatMap((name) => node.surroundings.find(name) ?? []);
  const peers = found.filter(
    (peer) => peer !== node && peer.running && !peer.paused && node.surroundings.reaches(peer),
  );
  for (const { name } of peers.filter(({ cookie }) => cookie !== node.cookie)) {
    log(
      "error",
      `** Connection attempt to node '${name}' rejected. Invalid challenge reply: the Erlang cookies differ. **`,
    );
  }
  const [seed] = peers
    .filter(({ cookie }) => cookie === node.cookie)
    .sort((a, b) => b.broker.nodes.length - a.broker.nodes.length);
  if (!seed) return log("info", "Peer discovery: no other node can be joined, so this one starts a cluster.");
  if (!seed.broker.hasRoomFor(node.name)) {
    return log(
      "error",
      `Peer discovery: a simulated cluster has at most ${seed.broker.limits.nodes} nodes. This one starts alone.`,
    );
  }
  log("info", `Peer discovery: node '${seed.name}' selected for auto-clustering`);
  node.join(seed);
}
