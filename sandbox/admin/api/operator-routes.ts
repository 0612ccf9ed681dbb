import { AmqpError } from "../../amqp/amqp-error";
import { hasPlugin, SHOVEL_MANAGEMENT_PLUGIN, type Vhost } from "../../broker";
import type { ManagementResponse } from "../http";
import { operatorPolicyViews, shovelParameters, shovelStatuses } from "../parameters";
import { policyView, policyViews } from "../views";
import type { Call, Route, Routes } from "./call";
import { badRequest, emptyResponse, found, notFound, stored } from "./responses";

function validated(existed: boolean, store: () => void): ManagementResponse {
  try {
    store();
  } catch (error) {
    throw error instanceof AmqpError ? badRequest(`Validation failed\n\n${error.reason}\n`) : error;
  }
  return stored(existed);
}

function policyRoutes(path: string, owner: "user" | "operator"): Routes {
  const policiesOf = (vhost: Vhost): Vhost["policies"] => (owner === "user" ? vhost.policies : vhost.operatorPolicies);
  const list: Route = {
    GET: (call) =>
      call.many(
        call.vhosts().flatMap(owner === "user" ? policyViews : operatorPolicyViews),
        "priority",
        "vhost",
        "name",
      ),
  };
  return {
    [path]: list,
    [`${path}/:vhost`]: list,
    [`${path}/:vhost/:policy`]: {
      needs: owner === "user" ? "policymaker" : "administrator",
      GET: (call) => call.one(policyView(call.vhost(), found(policiesOf(call.vhost()).get(call.parameter("policy"))))),
      PUT(call) {
        const [vhost, name, body] = [call.vhost(), call.parameter("policy"), call.body("pattern", "definition")];
        const policy = {
          name,
          pattern: body.text("pattern"),
          applyTo: body.text("apply-to", "all"),
          priority: body.integer("priority"),
          definition: body.table("definition"),
        };
        return validated(policiesOf(vhost).has(name), () => vhost.setPolicy(policy, owner));
      },
      DELETE(call) {
        if (!call.vhost().clearPolicy(call.parameter("policy"), owner)) throw notFound();
        return emptyResponse();
      },
    },
  };
}

function parametersOf(call: Call): ReturnType<typeof shovelParameters> {
  return (call.parameter("component") ?? "shovel") === "shovel" ? call.vhosts().flatMap(shovelParameters) : [];
}

const listParameters: Route = { needs: "policymaker", GET: (call) => call.many(parametersOf(call), "vhost", "name") };
const parameterOf = (call: Call): ReturnType<typeof shovelParameters>[number] =>
  found(parametersOf(call).find(({ name }) => name === call.parameter("name")));

const listShovels: Route = {
  needs: "monitoring",
  GET(call) {
    if (!hasPlugin(call.broker, SHOVEL_MANAGEMENT_PLUGIN)) throw notFound();
    return call.many(call.vhosts().flatMap(shovelStatuses), "vhost", "name");
  },
};

export const OPERATOR_ROUTES: Routes = {
  ...policyRoutes("policies", "user"),
  ...policyRoutes("operator-policies", "operator"),
  parameters: listParameters,
  "parameters/:component": listParameters,
  "parameters/:component/:vhost": listParameters,
  "parameters/:component/:vhost/:name": {
    needs: "policymaker",
    GET: (call) => call.one(parameterOf(call)),
    PUT(call) {
      const [{ shovels }, name, value] = [call.vhost(), call.parameter("name"), call.body("value").table("value")];
      return validated(shovels.get(name) !== undefined, () =>
        shovels.set(call.parameter("component"), name, value, call.user),
      );
    },
    DELETE(call) {
      call.vhost().shovels.delete(parameterOf(call)["name"] as string);
      return emptyResponse();
    },
  },
  shovels: listShovels,
  "shovels/:vhost": listShovels,
};
