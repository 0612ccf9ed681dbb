import { AmqpError } from "../../amqp/amqp-error";
import { printBinary } from "../../broker";
import type { JsonTable } from "../../events/values";
import { exportDefinitions } from "../definitions/export";
import { importDefinitions } from "../definitions/import";
import { DefinitionsError } from "../definitions/schema";
import { parseJsonObject, sortedBy } from "../json";
import { policyViews } from "../views";
import {
  existingVhost,
  EXIT,
  failure,
  NO_HEADERS,
  objectNotFound,
  TIMEOUT,
  UsageError,
  VHOST,
  wholeNumberOption,
  type Commands,
  type Invocation,
} from "./command";

function policyDefinition(text: string): JsonTable {
  try {
    return parseJsonObject(text);
  } catch {
    const lines = ["{error,", `${" ".repeat(35)}{failed_to_decode_json,`, `${" ".repeat(39)}${printBinary(text)}}}`];
    throw failure(EXIT.unavailable, `Could not parse JSON document: ${lines.join("\n")}`);
  }
}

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

  set_policy: {
    usage: `${VHOST} [--priority <priority>] [--apply-to <apply-to>] <name> <pattern> <definition>`,
    summary: "Sets a policy on the queues or exchanges whose names match a pattern",
    arity: [3, 3],
    run(invocation) {
      const {
        args: [name = "", pattern = "", json = ""],
        options,
        vhost,
        say,
      } = invocation;
      const priority = wholeNumberOption(invocation, "priority");
      say(
        `Setting policy "${name}" for pattern "${pattern}" to "${json}" with priority "${priority}" for vhost "${vhost}" ...`,
      );
      const policy = { name, pattern, priority, applyTo: options.get("apply-to"), definition: policyDefinition(json) };
      try {
        existingVhost(invocation).setPolicy(policy);
      } catch (error) {
        throw error instanceof AmqpError ? failure(EXIT.unavailable, `Validation failed\n\n${error.reason}\n`) : error;
      }
    },
  },
  clear_policy: {
    usage: `${VHOST} <name>`,
    summary: "Removes a policy",
    arity: [1, 1],
    run({ broker, args: [name = ""], vhost, say }) {
      say(`Clearing policy "${name}" on vhost "${vhost}" ...`);
      if (!broker.vhosts.get(vhost)?.clearPolicy(name)) throw failure(EXIT.unavailable, "Parameter does not exist");
    },
  },
  list_policies: {
    usage: `${VHOST} ${NO_HEADERS} ${TIMEOUT}`,
    summary: "Lists policies",
    arity: [0, 0],
    run(invocation) {
      invocation.say(`Listing policies for vhost "${invocation.vhost}" ...`);
      const policies = sortedBy(policyViews(existingVhost(invocation)), "name");
      return {
        columns: ["vhost", "name", "pattern", "apply-to", "definition", "priority"],
        rows: policies.map((policy) => ({ ...policy, definition: JSON.stringify(policy["definition"]) })),
        gathered: true,
      };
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
