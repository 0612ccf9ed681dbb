import { ToolError } from "../../shell/tool-error";
import type { Call } from "../call";
import { verify, x509Command } from "./certificate-commands";
import { ecparam, genpkey, genrsa, pkey } from "./key-commands";
import { req } from "./req";
import { CIPHERS, Session } from "./session";
import { CERTIFICATE_VIEWS, REQUEST_VIEWS } from "./show";
import { SIGNING_OPTIONS } from "./signing";

interface Subcommand {
  options: string;
  /** How many it takes, if any. */
  operands?: number;
  run(session: Session): Promise<number | void>;
}

const PKEY: Subcommand = { options: `in= out= passin= passout= pubout modulus noout ${CIPHERS}`, run: pkey };

const SUBCOMMANDS = new Map<string, Subcommand>(
  Object.entries({
    genrsa: { options: `out= passout= ${CIPHERS}`, operands: 1, run: genrsa },
    genpkey: { options: `algorithm= pkeyopt= out= outform= pass= quiet ${CIPHERS}`, run: genpkey },
    ecparam: { options: "name= genkey noout out=", run: ecparam },
    req: {
      options: `new newkey= pkeyopt= key= keyout= nodes noenc passout= x509 in= out= subj= addext= config= reqexts=
        batch utf8 quiet verify ${SIGNING_OPTIONS} ${REQUEST_VIEWS}`,
      run: req,
    },
    x509: {
      options: `req in= out= signkey= key= CAcreateserial CAserial= extfile= checkend= ${SIGNING_OPTIONS} ${CERTIFICATE_VIEWS}`,
      run: x509Command,
    },
    verify: {
      options: "CAfile= trusted= untrusted= purpose= verify_hostname= verify_ip= x509_strict partial_chain verbose",
      operands: Infinity,
      run: verify,
    },
    pkey: PKEY,
    rsa: PKEY,
    ec: PKEY,
  }),
);

function lack(call: Call, feature: string, more = ""): never {
  call.machine.docker.guests.get(call.shell.context.host)?.lack(feature);
  throw new ToolError(`openssl: this simulated machine does not have ${feature}.${more}`);
}

export async function openssl(call: Call): Promise<number | void> {
  const [name = "help", ...args] = call.args;
  const offered = `It has ${[...SUBCOMMANDS.keys()].join(", ")} and version.`;
  if (/^-*version$/.test(name)) return call.print("OpenSSL 3.0 (simulated)\n");
  if (/^-*help$/.test(name)) return call.print(`This is a small openssl, for keys and certificates. ${offered}\n`);
  const {
    options,
    operands = 0,
    ...subcommand
  } = SUBCOMMANDS.get(name) ?? lack(call, `openssl ${name}`, ` ${offered}`);
  const x509 = await call.task.wait(
    call.machine.x509.load().catch(({ message }: Error) => Promise.reject(new ToolError(`openssl: ${message}`))),
  );
  const session = new Session(call.as(`openssl ${name}`, args), x509, options);
  if (session.operands.length > operands) session.fail(`extra argument "${session.operands[operands]}"`);
  if ([...session.values("inform"), ...session.values("outform")].some((format) => !/^pem$/i.test(format)))
    lack(call, "a format other than PEM");
  try {
    return await subcommand.run(session);
  } catch (error) {
    if (!(error instanceof x509.X509Error)) throw error;
    return error.problem === "unsupported" ? lack(call, error.message) : session.fail(error.message);
  }
}
