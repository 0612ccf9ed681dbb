import { beforeAll, expect, test } from "vitest";
import { TlsClient } from "../../sandbox/kernel/tls/client";
import type { TlsAnswer, TlsFiles } from "../../sandbox/kernel/tls/protocol";
import { testShell } from "../support/shell";
import { filesIn, scratchProject } from "./certificates";

const real = scratchProject();
beforeAll(() => void real.bash("bash make-certificates.sh"));

const SERVER =
  "listeners.ssl.default = 5671\nssl_options.certfile = /lab/server.pem\nssl_options.keyfile = /lab/server.key\n";
const VERIFYING = "ssl_options.cacertfile = /lab/ca.pem\nssl_options.verify = verify_peer\n";

async function boot(settings: string) {
  const shell = testShell({ ...filesIn(real.folder), "rabbitmq.conf": SERVER + settings }, "stopped");
  const mounts = '-v "$PWD:/lab" -v "$PWD/rabbitmq.conf:/etc/rabbitmq/rabbitmq.conf"';
  const { stdout } = await shell.run(
    `docker run -d --name r -p 5671:5671 ${mounts} rabbitmq:4.2; sleep 6; docker logs r 2>&1`,
  );
  return { ...shell, log: stdout };
}

/** Passes the bytes on one at a time, as a proxy may. */
async function shakeHands(settings: string, files: TlsFiles): Promise<string | undefined> {
  const { machine, simulation } = await boot(settings);
  const socket = machine.host.network.connect("localhost", 5671);
  if (typeof socket === "string") return socket;
  let last: TlsAnswer | undefined;
  const handshake = { versions: ["TLSv1.3" as const], host: "localhost", verifies: true, reports: "first" as const };
  const client = new TlsClient(machine, 1, { type: "tls", socket: 1, files, handshake }, (answer) => {
    last = answer;
    for (const byte of answer.data) socket.write(Uint8Array.of(byte));
  });
  const data = (bytes: Uint8Array) => bytes.every((byte) => client.receive(Uint8Array.of(byte)) === undefined);
  socket.attach({ data, end() {}, reset() {} });
  await simulation.runUntil(() => last?.stage === "open" || last?.stage === "failed", 1000);
  return last?.failure && "text" in last.failure ? last.failure.text : (last?.flaw?.text ?? last?.stage);
}

test.each([
  ["", "open"],
  [VERIFYING, "tlsv13 alert certificate required"],
  [`${VERIFYING}ssl_options.fail_if_no_peer_cert = false`, "open"],
  ["ssl_options.versions.1 = tlsv1.2", "tlsv1 alert protocol version"],
])("a client without a certificate (%#)", async (settings, outcome) => {
  expect(await shakeHands(settings, { ca: filesIn(real.folder)["ca.pem"] })).toBe(outcome);
});

test("PEM files may come from Windows, with text around their blocks", async () => {
  const saved = (name: string) => `\uFEFF${name}\n${filesIn(real.folder)[name]}\n`.replaceAll("\n", "\r\n");
  expect(
    await shakeHands(VERIFYING, { ca: saved("ca.pem"), cert: saved("client.pem"), key: saved("client.key") }),
  ).toBe("open");
});

test.each([
  ["ssl_options.keyfile = /lab/missing.key", "ssl_options.keyfile invalid, file does not exist"],
  ["ssl_options.verify = verify_peer", "needs ssl_options.cacertfile"],
  ["ssl_options.fail_if_no_peer_cert = true", "needs ssl_options.verify"],
  ["ssl_options.verify = true", "must be one of verify_peer, verify_none"],
  ["ssl_options.crl_check = true", "does not have ssl_options.crl_check"],
])("with %s the node does not start", async (settings, cause) => {
  expect((await boot(settings)).log).toContain(cause);
});
