import fc from "fast-check";
import { expect, test } from "vitest";
import { Network } from "../../sandbox/kernel/network";
import { NetworkStack } from "../../sandbox/kernel/network-stack";
import type { Socket } from "../../sandbox/kernel/socket";
import { VirtualClock } from "../../sandbox/time/virtual-clock";
import { SEED } from "../support/seeds";

function twoHosts() {
  const clock = new VirtualClock(0);
  const network = new Network(clock, "laptop");
  const bridge = network.addBridge("shop");
  const [app, server] = [new NetworkStack(network, "a1"), new NetworkStack(network, "b2")];
  network.attach(app, bridge, ["app"]);
  network.attach(server, bridge, ["Server"]);
  const heard: (number | string)[] = [];
  const record = (socket: Socket) =>
    socket.attach({
      data: (bytes) => heard.push(...bytes) > 0,
      end: () => heard.push("end"),
      reset: () => heard.push("reset"),
    });
  server.listen(80, record);
  return { clock, network, bridge, app, server, heard, dial: () => app.connect("server", 80) as Socket };
}

test("names resolve by network, localhost is the host itself, and only published ports reach the computer", () => {
  const { network, app, server } = twoHosts();
  const outcome = (from: NetworkStack, host: string, port: number) => {
    const socket = from.connect(host, port);
    return typeof socket === "string" ? socket : socket.remote.address;
  };
  server.listen(81, () => {}, "127.0.0.1");
  network.gateway.publish(8080, server, 80);
  network.gateway.publish(8081, server, 81);
  const stranger = new NetworkStack(network, "c3");
  network.attach(stranger, network.addBridge("other"), []);

  expect(outcome(app, "SERVER", 80)).toBe("172.17.0.3");
  expect(outcome(app, "localhost", 80)).toBe("ECONNREFUSED");
  expect(outcome(app, "127.0.0.999", 80)).toBe("ENOTFOUND");
  expect([outcome(app, "server", 81), outcome(server, "localhost", 81)]).toEqual(["ECONNREFUSED", "127.0.0.1"]);
  expect([outcome(stranger, "server", 80), outcome(stranger, "172.17.0.3", 80)]).toEqual(["ENOTFOUND", "ENETUNREACH"]);
  expect(outcome(network.gateway, "server", 80)).toBe("ENOTFOUND");
  expect([80, 8080, 8081].map((port) => outcome(network.gateway, "localhost", port))).toEqual([
    "ECONNREFUSED",
    "127.0.0.1",
    "ECONNREFUSED",
  ]);
});

test("a cut resets connections and refuses new ones, and a frozen handshake times out", () => {
  const { clock, network, app, server, heard, dial } = twoHosts();
  dial();
  network.setLink(server, undefined, { state: "cut" });
  expect([heard, dial()]).toEqual([["reset"], "EHOSTUNREACH"]);

  network.setLink(server, undefined, {});
  network.setLink(app, server, { state: "frozen" });
  const outcomes: unknown[] = [];
  dial().whenConnected((error) => outcomes.push(error));
  clock.advance(100_000);
  expect(outcomes).toEqual([]);
  clock.advance(100_000);
  expect(outcomes).toEqual(["ETIMEDOUT"]);
});

test("a slow link delays each direction", () => {
  const { clock, network, app, server, dial } = twoHosts();
  network.setLink(app, server, { latencyMs: 40 });
  let connectedAt: number | undefined;
  dial().whenConnected(() => (connectedAt = clock.now()));
  clock.advance(1000);
  expect(connectedAt).toBe(80);
});

test("however a link is frozen, slowed and unplugged, bytes arrive once and in order when it is mended", () => {
  const step = fc.constantFrom("write", "write", "freeze", "slow", "mend", "unplug", "plug", "wait");
  const property = fc.property(fc.array(step, { maxLength: 60 }), (steps) => {
    const { clock, network, bridge, app, server, heard, dial } = twoHosts();
    const socket = dial();
    const sent: number[] = [];
    const actions = {
      write: () => socket.write(Uint8Array.of(sent.push(sent.length + 1))),
      freeze: () => network.setLink(app, server, { state: "frozen" }),
      slow: () => network.setLink(app, server, { latencyMs: 30 }),
      mend: () => network.setLink(app, server, {}),
      unplug: () => network.detach(server, bridge),
      plug: () => network.attach(server, bridge, ["server"]),
      wait: () => clock.advance(20),
    };
    for (const name of [...steps, "mend", "plug"] as const) actions[name]();
    socket.close();
    clock.advance(1000);
    expect([heard, socket.backlog]).toEqual([[...sent, "end"], 0]);
  });
  fc.assert(property, { seed: SEED });
});
