import type { WebContainerProcess } from "@webcontainer/api";
import { encodeMessage, messageReader, type RelayMessage } from "../../../runtimes/webcontainer/relay-protocol";
import type { BrokerSocketHandle, LiveMachine } from "../../shared/api";

type RelayProcess = Pick<WebContainerProcess, "input" | "output" | "exit">;

/** Joins each connection that the relay accepts to the broker. Resolves to the relay's port once it listens. */
export function connectRelay(relay: RelayProcess, machine: Pick<LiveMachine, "openBrokerSocket">): Promise<number> {
  const input = relay.input.getWriter();
  const sockets = new Map<number, BrokerSocketHandle>();
  // A write fails only once the relay has ended, which `exit` reports.
  const tellRelay = (message: RelayMessage): void => void input.write(encodeMessage("page", message)).catch(() => {});

  function open(id: number): void {
    const socket = machine.openBrokerSocket(`node (${id})`, {
      data: (bytes) => tellRelay({ type: "data", id, bytes }),
      closed: () => tellRelay({ type: "close", id }),
    });
    sockets.set(id, socket);
  }

  function close(id: number): void {
    sockets.get(id)?.close();
    sockets.delete(id);
  }

  return new Promise((resolve, reject) => {
    const write = messageReader("relay", (message) => {
      if (message.type === "data") sockets.get(message.id)?.send(message.bytes);
      else if (message.type === "ready") resolve(message.id);
      else if (message.type === "open") open(message.id);
      else close(message.id);
    });
    const ended = (): void => {
      for (const id of sockets.keys()) close(id);
      reject(new Error("its link to the broker ended early"));
    };
    // The API does not promise that output closes when a process ends.
    Promise.race([relay.exit, relay.output.pipeTo(new WritableStream({ write }))]).then(ended, ended);
  });
}
