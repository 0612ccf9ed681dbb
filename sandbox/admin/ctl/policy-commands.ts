import { AmqpError } from "../../amqp/amqp-error";
import { printBinary } from "../../broker";
import type { JsonTable } from "../../events/values";
import { parseJsonObject, sortedBy } from "../json";
import { operatorPolicyViews, shovelParameters, shovelStatuses } from "../parameters";
import { policyViews } from "../views";
import {
  existingVhost,
  EXIT,
  failure,
  NO_HEADERS,
  TIMEOUT,
  VHOST,
  wholeNumberOption,
  type Commands,
  type Invocation,
} from "./command";

function parseDefinition(text: string): JsonTable {
  try {
    return parseJsonObject(text);
  } catch {
    const lines = ["{error,", `${" ".repeat(35)}{failed_to_decode_json,`, `${" ".repeat(39)}${printBinary(text)}}}`];
    throw failure(EXIT.unavailable, `Could not parse JSON document: ${lines.join("\n")}`);
  }
}

function validated(store: () => void): void {
  try {
    store();
  } catch (error) {
    throw error instanceof AmqpError ? failure(EXIT.unavailable, `Validation failed\n\n${error.reason}\n`) : error;
  }
}

function policyCommands(owner: "user" | "operator"): Commands {
  const [prefix, noun, override, listed] =
    owner === "user"
      ? ["", "policy", "", "policies"]
      : ["operator_", "operator policy", " override", "operator policy overrides"];
  return {
    [`set_${prefix}policy`]: {
      usage: `${VHOST} [--priority <priority>] [--apply-to <apply-to>] <name> <pattern> <definition>`,
      summary:
        owner === "user"
          ? "Sets a policy on the queues or exchanges whose names match a pattern"
          : "Sets limits that no policy or argument can raise",
      arity: [3, 3],
      run(invocation) {
        const { args, options, vhost, say } = invocation;
        const [name = "", pattern = "", json = ""] = args;
        const priority = wholeNumberOption(invocation, "priority");
        say(
          `Setting ${noun}${override} "${name}" for pattern "${pattern}" to "${json}" with priority "${priority}" for vhost "${vhost}" ...`,
        );
        const policy = { name, pattern, priority, applyTo: options.get("apply-to"), definition: parseDefinition(json) };
        validated(() => existingVhost(invocation).setPolicy(policy, owner));
      },
    },
    [`clear_${prefix}policy`]: {
      usage: `${VHOST} <name>`,
      summary: `Removes one ${noun}`,
      arity: [1, 1],
      run({ broker, args: [name = ""], vhost, say }) {
        say(`Clearing ${noun} "${name}" on vhost "${vhost}" ...`);
        if (!broker.vhosts.get(vhost)?.clearPolicy(name, owner))
          throw failure(EXIT.unavailable, "Parameter does not exist");
      },
    },
    [`list_${prefix}policies`]: {
      usage: `${VHOST} ${NO_HEADERS} ${TIMEOUT}`,
      summary: `Lists ${listed}`,
      arity: [0, 0],
      run(invocation) {
        invocation.say(`Listing ${listed} for vhost "${invocation.vhost}" ...`);
        const policies = sortedBy(
          (owner === "user" ? policyViews : operatorPolicyViews)(existingVhost(invocation)),
          "name",
        );
        return {
          columns: ["vhost", "name", "pattern", "apply-to", "definition", "priority"],
          rows: policies.map((policy) => ({ ...policy, definition: JSON.stringify(policy["definition"]) })),
          gathered: true,
        };
      },
    },
  };
}

function noSuchShovel({ args, vhost }: Invocation): Error {
  return failure(EXIT.software, `Shovel with the given name was not found: '${args[0]}' in virtual host '${vhost}'`);
}

export const POLICY_COMMANDS: Commands = {
  ...policyCommands("user"),
  ...policyCommands("operator"),
  set_parameter: {
    usage: `${VHOST} <component_name> <name> <value>`,
    summary: "Defines a shovel",
    arity: [3, 3],
    run(invocation) {
      const [component = "", name = "", json = ""] = invocation.args;
      invocation.say(
        `Setting runtime parameter "${name}" for component "${component}" to "${json}" in vhost "${invocation.vhost}" ...`,
      );
      validated(() => existingVhost(invocation).shovels.set(component, name, parseDefinition(json)));
    },
  },
  clear_parameter: {
    usage: `${VHOST} <component_name> <name>`,
    summary: "Removes a shovel's definition",
    arity: [2, 2],
    run({ broker, args: [component, name = ""], vhost, say }) {
      say(`Clearing runtime parameter "${name}" for component "${component}" on vhost "${vhost}" ...`);
      if (component !== "shovel" || !broker.vhosts.get(vhost)?.shovels.delete(name))
        throw failure(EXIT.unavailable, "Parameter does not exist");
    },
  },
  list_parameters: {
    usage: `${VHOST} ${NO_HEADERS} ${TIMEOUT}`,
    summary: "Lists shovels' definitions",
    arity: [0, 0],
    run(invocation) {
      invocation.say(`Listing runtime parameters for vhost "${invocation.vhost}" ...`);
      const rows = shovelParameters(existingVhost(invocation)).map((row) => ({
        ...row,
        value: JSON.stringify(row["value"]),
      }));
      return { columns: ["component", "name", "value"], rows, gathered: true };
    },
  },
  shovel_status: {
    usage: "",
    summary: "Shows whether each shovel runs",
    arity: [0, 0],
    run({ broker, say }) {
      say(`Shovel status on node ${broker.clusterName}`);
      return {
        columns: ["name", "vhost", "type", "state", "reason"],
        rows: [...broker.vhosts.values()].flatMap(shovelStatuses),
      };
    },
  },
  restart_shovel: {
    usage: `${VHOST} <name>`,
    summary: "Makes a shovel connect again",
    arity: [1, 1],
    run(invocation) {
      const { broker, args, vhost, say } = invocation;
      say(`Restarting dynamic Shovel ${args[0]} in virtual host ${vhost} on node ${broker.clusterName}`);
      const shovel = existingVhost(invocation).shovels.get(args[0]!);
      if (!shovel) throw noSuchShovel(invocation);
      shovel.restart();
    },
  },
  delete_shovel: {
    usage: `${VHOST} <name>`,
    summary: "Stops and removes a shovel",
    arity: [1, 1],
    run(invocation) {
      invocation.say(`Deleting shovel ${invocation.args[0]} in vhost ${invocation.vhost}`);
      if (!existingVhost(invocation).shovels.delete(invocation.args[0]!)) throw noSuchShovel(invocation);
    },
  },
};
