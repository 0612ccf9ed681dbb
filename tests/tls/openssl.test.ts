import fc from "fast-check";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { beforeAll, expect, test } from "vitest";
import { PROJECT_DIR } from "../../sandbox/kernel/protocol";
import { certificatesIn, flawsOf, parseCertificate, X509Error } from "../../sandbox/x509";
import { SEED } from "../support/seeds";
import { testShell } from "../support/shell";
import { filesIn, PROJECT, scratchProject } from "./certificates";

const CONFIG = `[req]
prompt = no
distinguished_name = dn
req_extensions = more
[dn]
C = NO
O = Shop, Inc.
CN = broker   # a comment
[more]
basicConstraints = CA:FALSE
keyUsage = digitalSignature, keyEncipherment
subjectAltName = @names
[names]
DNS.1 = *.shop.test
IP.1 = 127.0.0.1
`;
const MORE = String.raw`
openssl genrsa -aes256 -passout pass:carrots -out locked.key 1024
openssl req -new -key locked.key -passin pass:carrots -config own.cnf -out own.csr
openssl req -new -key client.key -subj /CN=middle -addext basicConstraints=critical,CA:TRUE,pathlen:0 \
  -addext keyUsage=keyCertSign -out middle.csr
openssl x509 -req -in middle.csr -CA ca.pem -CAkey ca.key -copy_extensions copy -sha384 -out middle.pem
openssl x509 -req -in own.csr -CA middle.pem -CAkey client.key -extfile own.cnf -extensions more -days 20000 -out own.pem
openssl x509 -req -in own.csr -CA client.pem -CAkey client.key -set_serial 7 -out forged.pem
printf 'NO\n\n.\n\n\nasked\n\n\n\n' | openssl req -new -key client.key -out asked.csr`;

const FILES = { "own.cnf": `\uFEFF${CONFIG.replaceAll("\n", "\r\n")}`, ...PROJECT };
const real = scratchProject();
const ours = scratchProject();
const shell = testShell(FILES, "stopped");

beforeAll(async () => {
  writeFileSync(path.join(real.folder, "own.cnf"), CONFIG);
  real.bash(PROJECT["make-certificates.sh"] + MORE);
  // Real OpenSSL judges by the real date.
  await shell.simulation.runUntil(() => false, Date.now() - shell.simulation.clock.now());
  expect(await shell.run(PROJECT["make-certificates.sh"] + MORE)).toMatchObject({ status: 0 });
  const { files } = shell.machine.host;
  for (const name of files.list(PROJECT_DIR))
    writeFileSync(path.join(ours.folder, name), files.read(`${PROJECT_DIR}/${name}`)!);
});

/** Later releases of OpenSSL leave out the spaces in a name. */
const tidy = (text: string) => text.replaceAll(" = ", "=");

const VERIFYING = [
  "-CAfile ca.pem -x509_strict -purpose sslserver -verify_hostname rabbit server.pem",
  "-CAfile ca.pem -purpose sslclient client.pem",
  "-CAfile ca.pem -purpose sslclient server.pem",
  "-CAfile ca.pem expired.pem",
  "-CAfile ca.pem self-signed.pem",
  "-CAfile ca.pem stranger.pem",
  "-CAfile other-ca.pem -untrusted ca.pem server.pem",
  "-CAfile lax-ca.pem -x509_strict server.pem",
  "-CAfile ca.pem -verify_hostname shop.test server.pem",
  "-CAfile ca.pem -untrusted middle.pem -verify_hostname a.shop.test own.pem",
  "-CAfile ca.pem -untrusted middle.pem -verify_hostname a.b.shop.test own.pem",
  "-CAfile ca.pem -untrusted middle.pem -verify_ip 127.0.0.1 own.pem",
  "-CAfile middle.pem own.pem",
  "-CAfile middle.pem -partial_chain own.pem",
  "-CAfile ca.pem -untrusted client.pem forged.pem",
].map((options) => `openssl verify ${options} 2>&1 || echo $?`);
const SHOWING = [
  ...["ca", "server", "own", "forged"].map((name) => `openssl x509 -in ${name}.pem -noout -text`),
  ...["own", "asked"].map((name) => `openssl req -in ${name}.csr -noout -text -verify 2>/dev/null`),
  "openssl x509 -in own.pem -subject -issuer -dates -serial -fingerprint -sha256 -modulus -ext subjectAltName",
  "openssl rsa -in locked.key -passin pass:carrots -noout -modulus",
  "openssl pkey -in client.key -pubout",
];

test("real OpenSSL accepts our keys and certificates", () => {
  const checks = ["ca.key", "client.key", "locked.key -passin pass:carrots"].map(
    (key) => `openssl pkey -check -noout -in ${key}`,
  );
  expect(ours.bash(checks.join("\n"))).toBe("Key is valid\n".repeat(3));
  expect(
    ours.bash(
      "openssl verify -x509_strict -check_ss_sig -CAfile ca.pem -untrusted middle.pem server.pem client.pem own.pem",
    ),
  ).toBe("server.pem: OK\nclient.pem: OK\nown.pem: OK\n");
  const subjects = "for name in own asked; do openssl req -in $name.csr -noout -subject; done";
  expect(ours.bash(subjects)).toBe(real.bash(subjects));
});

test.each([
  ["ours", ours],
  ["its own", real],
])("says of %s what real OpenSSL says", async (_, { folder, bash }) => {
  const { simulation, run } = testShell(filesIn(folder), "stopped");
  await simulation.runUntil(() => false, Date.now() - simulation.clock.now());
  const line = [...VERIFYING, ...SHOWING].join("\n");
  expect(tidy((await run(line)).stdout)).toBe(tidy(bash(line)));
});

test("certificates made after the virtual clock's day are valid on it, and so is what their CA signs there", async () => {
  const { stdout } = await testShell(filesIn(real.folder), "stopped").run(
    "openssl x509 -req -in client.csr -CA ca.pem -CAkey ca.key -out new.pem; openssl verify -CAfile ca.pem server.pem new.pem expired.pem",
  );
  expect(stdout).toBe("server.pem: OK\nnew.pem: OK\n");
});

test("on the virtual clock, a seed gives the same files at the same time", async () => {
  const make = async () =>
    (await testShell({}, "stopped").run("openssl req -x509 -newkey rsa:1024 -nodes -keyout - -subj /CN=a; date +%s.%N"))
      .stdout;
  const first = await make();
  expect(first).toMatch(/BEGIN PRIVATE KEY[^]*BEGIN CERTIFICATE/);
  expect(await make()).toBe(first);
});

test.each([
  ["x509 -in missing.pem", "missing.pem: No such file or directory"],
  ["x509 -in ca.key", "could not read ca.key: it holds no certificate"],
  ["x509 -req -in server.csr -CA ca.pem -CAkey server.key", "do not match"],
  ["req -new -key ca.key -subj CN=a", "-subj must look like"],
  ["req -new -key ca.key -subj /C=Norway", "two letters"],
  ["req -new -key ca.key", "Give the name with -subj"],
  ["req -new -key ca.key -subj /CN=a -addext subjectAltName=localhost", "DNS:localhost"],
  ["req -x509 -key ca.key -subj /CN=a -days 1y", "whole number"],
  ["req -x509 -key ca.key -subj /CN=a -out certs/a.pem", "No such file or directory"],
  ["rsa -in locked.key -passin pass:turnips", "does not open the key"],
  ["genrsa 65536", "from 1024 to 8192 bits"],
  ["pkcs12 -export", "does not have openssl pkcs12"],
])("openssl %s names the cause", async (line, cause) => {
  expect(await shell.run(`openssl ${line}`)).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
});

test("no change to a byte of a certificate's content or signature is believed", () => {
  const files = filesIn(ours.folder);
  const [original] = certificatesIn(files["server.pem"]!);
  const policy = { trusted: certificatesIn(files["ca.pem"]!), nowMs: Date.now(), isVirtualTime: false };
  const { der, content, signature } = original!;
  expect(flawsOf([original!], policy)).toEqual([]);
  const place = fc.oneof(
    fc.integer({ min: 4, max: content.length + 3 }),
    fc.integer({ min: der.length - signature.length, max: der.length - 1 }),
  );
  const isRefused = fc.property(place, fc.integer({ min: 1, max: 255 }), (at, bits) => {
    try {
      return flawsOf([parseCertificate(der.with(at, der[at]! ^ bits))], policy).length > 0;
    } catch (error) {
      return error instanceof X509Error;
    }
  });
  fc.assert(isRefused, { seed: SEED, numRuns: 200 });
});
