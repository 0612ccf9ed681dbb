import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { configOf, SCENARIOS, type Rig } from "../proxy/scenarios";

const HOST = "127.0.0.1";

async function greeter(name: string) {
  const server = createServer((socket) =>
    socket
      .on("error", () => {})
      .resume()
      .write(name),
  );
  await once(server.listen(0, HOST), "listening");
  onTestFinished(() => void server.close());
  return { server, port: (server.address() as AddressInfo).port };
}

// tests/proxy holds the simulated HAProxy to the same scenarios.
test.each(Object.entries(SCENARIOS))("Debian's HAProxy: %s", async (_, { lines, play, expected }) => {
  const folder = mkdtempSync(path.join(tmpdir(), "warren-haproxy-"));
  const [front, file] = [path.join(folder, "front"), path.join(folder, "haproxy.cfg")];
  const servers = Object.fromEntries(
    await Promise.all(["a", "b", "c"].map(async (name) => [name, await greeter(name)] as const)),
  );
  writeFileSync(
    file,
    configOf(lines, front, (name) => `${HOST}:${servers[name]!.port}`),
  );
  const proxy = spawn("haproxy", ["-W", "-db", "-f", file], { env: { PATH: `${process.env["PATH"]}:/usr/sbin` } });
  const sockets: Socket[] = [];
  onTestFinished(async () => {
    for (const socket of sockets) socket.destroy();
    proxy.kill();
    await once(proxy, "exit");
    rmSync(folder, { recursive: true });
  });
  let log = "";
  proxy.stderr.on("data", (text) => (log += text));
  await expect.poll(() => log, { timeout: 30_000 }).toContain("Loading success");

  const rig: Rig = {
    wait: sleep,
    async setServer(name, isUp) {
      const { server, port } = servers[name]!;
      if (isUp) await once(server.listen(port, HOST), "listening");
      else server.close();
    },
    async connect() {
      const socket = connect(front).on("error", () => {});
      sockets.push(socket);
      const greeting = await new Promise<string>((resolve) =>
        socket.once("data", (bytes) => resolve(String(bytes))).once("close", () => resolve("")),
      );
      return { greeting, isClosed: () => socket.closed, send: () => socket.write("x"), close: () => socket.end() };
    },
  };
  expect(await play(rig)).toEqual(expected);
});
