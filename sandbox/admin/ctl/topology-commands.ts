import { exportDefinitions } from "../definitions/export";
import { importDefinitions } from "../definitions/import";
import { DefinitionsError } from "../definitions/schema";
import { EXIT, failure, objectNotFound, TIMEOUT, UsageError, VHOST, type Commands, type Invocation } from "./command";

function requireJsonFormat({ options }: Invocation): void {
  const format = options.get("format") ?? "json";
  if (format.toLowerCase() !== "json")
    throw new UsageError(`Bad argument: only JSON is simulated, not ${format}`, EXIT.data);
}

export const TOPOLOGY_COMMANDS: Commands = {
  purge_queue: {
    usage: `<queue> ${TIMEOUT}`,
    summary: "Drops a queue's ready messages",
    arity: [1, 1],
    run({ broker, node, args: [name = ""], vhost, say }) {
      say(`Purging queue '${name}' in vhost '${vhost}' ...`);
      if (!broker.vhosts.get(vhost)?.queues.has(name)) {
        throw objectNotFound();
      }
      broker.vhost(vhost).purgeQueue(name, { node });
    },
  },
  delete_queue: {
    usage: `${VHOST} <queue_name> [--if-empty|-e] [--if-unused|-u] [--force] ${TIMEOUT}`,
    summary: "Deletes a queue",
    arity: [1, 1],
    run({ broker, node, args: [name = ""], options, vhost, say }) {
      const [ifEmpty, ifUnused] = [options.has("if-empty"), options.has("if-unused")];
      const conditions = [ifEmpty && "if queue is empty ", ifUnused && "if queue is unused "].filter(Boolean);
      say(`Deleting queue '${name}' on vhost '${vhost}' ${conditions.join("and ")}...`);
      if (!broker.vhosts.get(vhost)?.queues.has(name)) throw failure(EXIT.usage, "No such queue was found");
      const count = broker.vhost(vhost).deleteQueue(name, { ifEmpty, ifUnused }, { node });
      return `Queue was successfully deleted with ${count} ready messages`;
    },
  },

  export_definitions: {
    usage: `<file_path | "-"> [--format <json | erlang>] ${TIMEOUT}`,
    summary: "Writes users, vhosts, policies, queues, exchanges and bindings as JSON",
    arity: [1, 1],
    run(invocation) {
      const {
        broker,
        args: [path = ""],
        files,
        say,
      } = invocation;
      requireJsonFormat(invocation);
      const json = JSON.stringify(exportDefinitions(broker));
      if (path === "-") return json;
      if (!files) throw failure(EXIT.unavailable, 'There are no files here. Give "-" for standard output.');
      say(`Exporting definitions in JSON to a file at "${path}" ...`);
      return files.write(path, json);
    },
  },
  import_definitions: {
    usage: `<file_path> [--format <json | erlang>] [--skip-if-unchanged] ${TIMEOUT}`,
    summary: "Loads a definitions file",
    arity: [1, 1],
    run(invocation) {
      const {
        broker,
        args: [path = ""],
        files,
        say,
      } = invocation;
      requireJsonFormat(invocation);
      const bytes = files?.read(path);
      if (bytes === undefined) throw new UsageError(`Bad argument: File ${path} does not exist`, EXIT.data);
      say(`Importing definitions in JSON from a file at "${path}" ...`);
      try {
        importDefinitions(broker, bytes);
      } catch (error) {
        throw error instanceof DefinitionsError ? failure(EXIT.data, `Nothing was imported. ${error.message}`) : error;
      }
      say(
        "Successfully started definition import. This process is asynchronous and can take some time. Watch target node logs for completion.",
      );
    },
  },
};
