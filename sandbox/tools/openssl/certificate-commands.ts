import type { Certificate } from "../../x509";
import { FLAWS } from "../../x509/flaws";
import { oneLine } from "../../x509/identity";
import { Config } from "./config";
import type { Session } from "./session";
import { showCertificate } from "./show";
import { copiedExtensions, signCertificate } from "./signing";

const PURPOSES = new Map<string | undefined, "serverAuth" | "clientAuth">([
  ["sslserver", "serverAuth"],
  ["sslclient", "clientAuth"],
]);

async function signRequest(session: Session): Promise<Certificate> {
  const { x509, call } = session;
  const request = await session.read(session.value("in"), (text) => x509.requestIn(text));
  if (!x509.isSignedBy(request, request.publicKey))
    session.fail("Certificate request self-signature did not match the contents");
  call.warn(`Certificate request self-signature ok\nsubject=${oneLine(x509.partsOf(request.subject))}`);
  const extensions = [...copiedExtensions(session, request)];
  const file = session.value("extfile");
  if (file !== undefined) {
    const config = await Config.read(session, file);
    const title = session.value("extensions") ?? config.value("default", "extensions") ?? "default";
    extensions.push(...config.extensions(config.section(title)));
  }
  const keyFile = session.value("signkey") ?? session.value("key");
  return signCertificate(
    session,
    { ...request, extensions },
    keyFile === undefined ? undefined : await session.key(keyFile),
  );
}

export async function x509Command(session: Session): Promise<number> {
  if (!session.has("req") && session.has("CA signkey key")) session.fail("only a request can be signed here. Add -req");
  const certificate = session.has("req")
    ? await signRequest(session)
    : (await session.certificates(session.value("in")))[0]!;
  const seconds = session.integer("checkend");
  if (seconds === undefined) {
    showCertificate(session, certificate);
    return 0;
  }
  const expires = certificate.notAfterMs < session.call.machine.clock.now() + seconds * 1000;
  session.call.print(`Certificate will ${expires ? "" : "not "}expire\n`);
  return Number(expires);
}

export async function verify(session: Session): Promise<number> {
  const { x509, call } = session;
  const readAll = async (...options: string[]): Promise<Certificate[]> =>
    (
      await Promise.all(options.flatMap((option) => session.values(option)).map((file) => session.certificates(file)))
    ).flat();
  const purpose = session.value("purpose");
  if (purpose !== undefined && purpose !== "any" && !PURPOSES.has(purpose))
    session.fail("-purpose is sslserver, sslclient or any here");
  const untrusted = await readAll("untrusted");
  const policy = {
    trusted: await readAll("CAfile", "trusted"),
    nowMs: call.machine.clock.now(),
    isVirtualTime: call.machine.pace.virtualTime,
    purpose: PURPOSES.get(purpose),
    host: session.value("verify_hostname") ?? session.value("verify_ip"),
    strict: session.has("x509_strict"),
    partialChain: session.has("partial_chain"),
  };
  let status = 0;
  for (const file of session.operands.length > 0 ? session.operands : [undefined]) {
    const [leaf] = await session.certificates(file);
    const [flaw] = x509.flawsOf([leaf!, ...untrusted], policy);
    if (flaw) {
      const [code, text] = FLAWS[flaw.name];
      call.warn(
        `${oneLine(x509.partsOf(flaw.certificate.subject))}\nerror ${code} at ${flaw.depth} depth lookup: ${text}`,
      );
      call.warn(`error ${file ?? "stdin"}: verification failed`);
      status = 2;
    } else call.print(`${file ?? "stdin"}: OK\n`);
  }
  return status;
}
