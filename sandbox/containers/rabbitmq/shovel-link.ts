import type { Node } from "../../broker";
import type { NetworkStack } from "../../kernel/network-stack";

/** Lets a node's shovels dial over its container's network. */
export function dialOver(stack: NetworkStack): Node["dial"] {
  return (host, port, transport, label) => {
    const socket = stack.connect(host, port, { label });
    if (typeof socket === "string") return undefined;
    socket.attach({
      data: (bytes) => transport.write(bytes),
      end: () => transport.end(),
      reset: () => transport.reset(),
    });
    return { receive: (bytes) => void socket.write(bytes), drained() {}, closed: () => socket.close() };
  };
}
