import type { Placement } from "../events/container-events";
import type { EventOf } from "../events/log-event";
import { libraryOfProduct } from "../languages/clients";
import type { Program, World } from "./world";

const LINGER_MS = 180_000;
const MAX_LINGERING = 5;
const MAX_FORMER_LABELS = 200;
const MAX_REMEMBERED = 6;
export const BY_HAND = "by hand";

function addProgram(world: World, key: string, label: string, vhost: string): Program {
  const traffic = { sent: 0, received: 0, lastSent: [], lastReceived: [] };
  const program: Program = { key, label, vhost, lastSeenAt: 0, writes: new Set(), reads: new Map(), ...traffic };
  world.programs.set(key, program);
  return program;
}

function forgetEnded(world: World, now: number): void {
  const ended = [...world.programs.values()].filter((program) => program.connection === undefined);
  ended.sort((a, b) => b.lastSeenAt - a.lastSeenAt);
  for (const [rank, program] of ended.entries()) {
    if (rank >= MAX_LINGERING || now - program.lastSeenAt > LINGER_MS) world.programs.delete(program.key);
  }
}

function forgetConsuming({ reads }: Program): void {
  for (const [queue, how] of reads) if (how === "consume") reads.delete(queue);
}

/** A native client without a name is known by its library and its host. Its port differs on each run. */
function nameOf({ label, product }: EventOf<"connection.opened">): string {
  const host = /^([\d.]+|[\da-f]*:[\da-f:]+):\d+$/.exec(label)?.[1];
  if (!host || !product) return label.replaceAll(/:\d+\b/g, "");
  const library = libraryOfProduct(product)?.name ?? product;
  return host === "127.0.0.1" || host === "::1" ? library : `${library} on ${host}`;
}

/** Its service, with its number if that has replicas, or else its own name. */
export function containerLabel(world: World, { container, service }: Placement): string {
  if (service === undefined) return container;
  const number = /-(\d{1,3}|run(?=-\w+))(?:-\w+)?$/.exec(container)?.[1];
  const hasReplicas = [...world.containers.values()].some(
    (other) => other.service === service && other.container !== container,
  );
  return number && (hasReplicas || number !== "1") ? `${service}-${number}` : service;
}

/** Gives a new connection the first free place among the programs of its name. */
export function seatConnection(world: World, opened: EventOf<"connection.opened">): Program {
  const { container, service } = world.processes.get(opened.pid)?.started ?? {};
  const name = container === undefined ? nameOf(opened) : containerLabel(world, { container, service });
  const keyOf = (seat: number): string => JSON.stringify([opened.vhost, container ?? name, seat]);
  let seat = 1;
  while (world.programs.get(keyOf(seat))?.connection !== undefined) seat++;

  const program = world.programs.get(keyOf(seat)) ?? addProgram(world, keyOf(seat), name, opened.vhost);
  forgetConsuming(program);
  program.label = seat === 1 ? name : `${name} (${seat})`;
  program.connection = opened.connection;
  program.pid = opened.pid;
  if (container !== undefined) Object.assign(program, { container, service });
  forgetEnded(world, opened.at);
  return program;
}

export function unseat(world: World, program: Program, { at, reason }: EventOf<"connection.closed">): void {
  const { formerLabels } = world;
  formerLabels.set(program.connection!, program.label);
  if (formerLabels.size > MAX_FORMER_LABELS) formerLabels.delete(formerLabels.keys().next().value!);
  program.connection = undefined;
  program.lastSeenAt = at;
  // A native consumer has no terminal in the page, so only the picture can show that it has died.
  const diedUnseen = program.pid === undefined && (reason === "lost" || reason === "heartbeat" || reason === "error");
  if (!diedUnseen) forgetConsuming(program);
  if (program.writes.size === 0 && program.reads.size === 0) world.programs.delete(program.key);
  forgetEnded(world, at);
}

export function programOn(world: World, connection: number): Program | undefined {
  return world.programs.get(world.connections.get(connection)?.program ?? "");
}

/** False if the program has read this queue before. */
export function startReading(program: Program, queue: string, how: "consume" | "get"): boolean {
  if (program.reads.has(queue)) return false;
  program.reads.set(queue, how);
  return true;
}

/** Without a connection, the management API acted. */
export function programKeyOf(world: World, actor: { vhost: string; connection?: number }): string {
  const connection = actor.connection === undefined ? undefined : world.connections.get(actor.connection);
  return connection?.program ?? JSON.stringify([actor.vhost]);
}

export function actingProgram(world: World, actor: { vhost: string; connection?: number; at: number }): Program {
  const key = programKeyOf(world, actor);
  const program = world.programs.get(key) ?? addProgram(world, key, BY_HAND, actor.vhost);
  program.lastSeenAt = actor.at;
  return program;
}

export function remember(messages: number[], message: number): void {
  if (messages.push(message) > MAX_REMEMBERED) messages.shift();
}

export interface Holding {
  count: number;
  /** The oldest few. */
  messages: number[];
}

/** What a program has been delivered and has not acknowledged. */
export function holdingOf(world: World, program: Program, listed: number): Holding {
  const holding: Holding = { count: 0, messages: [] };
  for (const name of program.reads.keys()) {
    const queue = world.vhosts.get(program.vhost)?.queues.get(name);
    if (!queue) continue;
    for (const copy of queue.held.values()) {
      if (copy.program !== program.key) continue;
      if (holding.count++ < listed) holding.messages.push(copy.message);
    }
    const untracked = queue.unacked - queue.held.size;
    if (untracked > 0 && isOnlyReader(world, program, name)) holding.count += untracked;
  }
  return holding;
}

function isOnlyReader(world: World, program: Program, queue: string): boolean {
  const readers = [...world.programs.values()].filter(
    (other) => other.connection !== undefined && other.vhost === program.vhost && other.reads.has(queue),
  );
  return readers.length === 1 && readers[0] === program;
}
