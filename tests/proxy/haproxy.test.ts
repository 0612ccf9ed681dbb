import { expect, test } from "vitest";
import { Coach } from "../../sandbox/coach/coach";
import type { Listener } from "../../sandbox/kernel/network-stack";
import type { Socket } from "../../sandbox/kernel/socket";
import { handshake } from "../broker/wire-client";
import { testShell } from "../support/shell";
import { configOf, SCENARIOS, type Rig } from "./scenarios";

const PROXY = `
  proxy:
    image: haproxy:3.2
    ports: ["5000:5000"]
    volumes: ["./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro"]`;
const portOf = (name: string) => 7000 + name.charCodeAt(0);

test.each(Object.entries(SCENARIOS))("%s", async (_, { lines, play, expected }) => {
  const config = configOf(lines, "*:5000", (name) => `host.docker.internal:${portOf(name)}`);
  const { machine, simulation, run } = testShell(
    { "compose.yaml": `services:${PROXY}`, "haproxy.cfg": config },
    "stopped",
  );
  const { network } = machine.host;
  const listeners = new Map<string, Listener>();
  const rig: Rig = {
    wait: (ms) => simulation.runUntil(() => false, ms).then(() => {}),
    async setServer(name, isUp) {
      const greet = (socket: Socket) => {
        socket.write(Buffer.from(name));
        socket.attach({ data: () => true, end: () => socket.close(), reset() {} });
      };
      if (isUp) listeners.set(name, network.listen(portOf(name), greet) as Listener);
      else listeners.get(name)!.close();
    },
    async connect() {
      const socket = network.connect("localhost", 5000) as Socket;
      let [greeting, isClosed] = ["", false];
      const end = () => void (isClosed = true);
      socket.attach({ data: (bytes) => Boolean((greeting = Buffer.from(bytes).toString())), end, reset: end });
      await simulation.runUntil(() => isClosed || greeting !== "", 60_000);
      return {
        greeting,
        isClosed: () => isClosed,
        send: () => socket.write(Uint8Array.of(1)),
        close: () => socket.close(),
      };
    },
  };
  for (const name of "abc") await rig.setServer(name, true);
  await run("docker compose up -d; sleep 1");
  expect(await play(rig)).toEqual(expected);
});

test.each([
  ["listen a\n  bind :1\n  servr x y:1\n", "haproxy.cfg:3] : unknown keyword 'servr' in 'listen' section"],
  ["listen a\n  bind :1", "Missing LF on last line"],
  ["listen a\n  bind :1\n  server x absent:5672\n", "could not resolve address 'absent'"],
  ["listen a\n  bind :1\n  balance source\n", "does not have 'balance source'"],
  ["frontend a\n  bind :1\n  default_backend b\n", "unable to find required default_backend: 'b'"],
  ["\uFEFFlisten a\r\n\tbind :1 # as Windows saves it\r\n", "Loading success."],
])("%j is answered with %s", async (config, words) => {
  const { run } = testShell({ "compose.yaml": `services:${PROXY}`, "haproxy.cfg": config }, "stopped");
  const { stdout, stderr } = await run("docker compose up -d; sleep 1; docker compose logs proxy");
  expect(stdout + stderr).toContain(words);
});

test("a client behind the proxy keeps its name, and the coach explains an idle time-out", async () => {
  const config = configOf(["timeout client 10s", "server a broker:5672 check"], ":5000", () => "");
  const files = { "compose.yaml": `services:\n  broker:\n    image: rabbitmq:4.2${PROXY}`, "haproxy.cfg": config };
  const { machine, run } = testShell(files, "stopped");
  const coach = new Coach();
  const seen: string[] = [];
  machine.subscribe((event) => {
    coach.observe(event);
    if (event.type.startsWith("connection.")) seen.push(`${event.type} ${"label" in event ? event.label : ""}`);
  });
  await run("docker compose up -d; sleep 12");
  const socket = machine.host.network.connect("localhost", 5000, { label: "worker.py", pid: 7 }) as Socket;
  socket.attach({ data: () => true, end() {}, reset() {} });
  for (const part of handshake({ tune: { heartbeat: 60 } })) socket.write(part);
  await run("sleep 11");
  expect(seen).toEqual(["connection.opened worker.py", "connection.closed "]);
  expect(coach.notes).toMatchObject([{ id: "proxy-timeout", message: expect.stringContaining("10 s") }]);
});
