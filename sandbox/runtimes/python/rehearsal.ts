import type { FromWorker, Input } from "../../kernel/protocol";
import { ProcessLink } from "../process-link";
import { rehearsalLaunch } from "../rehearsal-launch";

const PROGRAM = `
import json, pika
print(pika.frame.decode_frame(pika.frame.Method(1, pika.spec.Queue.Declare(queue="q")).marshal()), json.dumps({}))
try:
    pika.BlockingConnection()
except pika.exceptions.AMQPConnectionError:
    pass
`;

const LAUNCH = rehearsalLaunch(["-c", PROGRAM]);

/**
 * A short program, on a machine that refuses every connection. Browsers compile WebAssembly as it is first called,
 * so running this while the learner reads makes their first program as quick as later ones.
 */
export function rehearsal(): ProcessLink {
  const link = new ProcessLink(LAUNCH, (message: FromWorker) => {
    if (message.type !== "wait") return;
    const inputs = message.effects.flatMap((effect): Input[] =>
      effect.type === "connect" ? [{ type: "socket-error", socket: effect.socket, code: "ECONNREFUSED" }] : [],
    );
    const now = inputs.length > 0 ? link.now() : (message.until ?? link.now());
    queueMicrotask(() => link.receive({ type: "wake", files: [], now, inputs }));
  });
  return link;
}
