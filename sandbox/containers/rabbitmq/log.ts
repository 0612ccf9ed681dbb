import type { BrokerEvent } from "../../events/broker-events";
import { formatTime } from "../../time/format-time";

export type Level = "info" | "notice" | "warning" | "error";

export function formatLogLine(atMs: number, level: Level, text: string): string {
  return `${formatTime("%F %T.%3N", atMs)}000+00:00 [${level}] <0.216.0> ${text}\n`;
}

/** What RabbitMQ writes in its log when this happens, if anything. */
export function logEntryOf(event: BrokerEvent): [Level, string] | undefined {
  switch (event.type) {
    case "connection.opened": {
      const { connection, label, user, vhost } = event;
      return [
        "info",
        `connection ${connection} (${label}): user '${user}' authenticated and granted access to vhost '${vhost}'`,
      ];
    }
    case "connection.refused":
      if (event.reason === "login") {
        const mechanism = /mechanism (\w+)/.exec(event.error?.text ?? "")?.[1];
        const reason =
          mechanism === "EXTERNAL" && !event.user
            ? "no peer certificate, or no name in it"
            : `user '${event.user}' - invalid credentials`;
        return ["error", `${mechanism} login refused: ${reason}`];
      }
      return ["error", `Error on AMQP connection (${event.label}): ${event.error?.text ?? "bad header"}`];
    case "connection.closed": {
      const closing = `closing AMQP connection ${event.connection}`;
      if (event.reason === "lost") return ["warning", `${closing}: client unexpectedly closed TCP connection`];
      if (event.reason === "heartbeat") return ["error", `${closing}: missed heartbeats from client`];
      return event.error ? ["error", `${closing}: ${event.error.text}`] : ["info", closing];
    }
    case "channel.closed":
      return (
        event.error && [
          "error",
          `Channel error on connection ${event.connection}, channel ${event.channel}: ${event.error.text}`,
        ]
      );
    default:
      return undefined;
  }
}
