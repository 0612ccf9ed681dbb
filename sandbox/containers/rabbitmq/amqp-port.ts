import type { Node, Peer } from "../../broker";
import type { Socket } from "../../kernel/socket";

/** Hands one connection to the node. */
export function serveAmqp(node: Node, socket: Socket, peer: Peer): void {
  const connection = node.accept(
    {
      write: (bytes) => socket.write(bytes),
      end: () => socket.close(),
      reset: () => socket.reset(),
      setReading: (reading) => socket.setReading(reading),
    },
    peer,
  );
  socket.attach({
    data(bytes, source) {
      connection.receive(bytes, source);
      return true;
    },
    end() {
      connection.closed();
      socket.close();
    },
    reset: () => connection.closed(),
    drain: () => connection.drained(),
  });
}
