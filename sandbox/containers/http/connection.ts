import type { Socket } from "../../kernel/socket";
import { Channel } from "../../shell/channel";

export class ConnectionReset extends Error {}

/** Starts reading a socket. The function gives its next chunk, or null once the peer has closed. */
export function readerOf(socket: Socket): () => Promise<Uint8Array | null> {
  const arrivals = new Channel<Uint8Array | "end" | "reset">();
  socket.attach({
    data(bytes) {
      arrivals.push(bytes.slice());
      return true;
    },
    end: () => arrivals.push("end"),
    reset: () => arrivals.push("reset"),
  });
  let ended = false;
  return async () => {
    const arrival = ended ? "end" : await arrivals.next();
    if (arrival === "reset") throw new ConnectionReset();
    if (arrival !== "end") return arrival;
    ended = true;
    return null;
  };
}
