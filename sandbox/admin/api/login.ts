import type { Broker, User } from "../../broker";
import { parseBase64 } from "../json";
import { HttpError, notAuthorised } from "./responses";

export type Role = "management" | "policymaker" | "monitoring" | "administrator";

const TAGS_WITH_ROLE: Record<Role, string[]> = {
  management: ["management", "policymaker", "monitoring", "administrator"],
  policymaker: ["policymaker", "administrator"],
  monitoring: ["monitoring", "administrator"],
  administrator: ["administrator"],
};

export function hasRole(user: User, role: Role): boolean {
  return user.tags.some((tag) => TAGS_WITH_ROLE[role].includes(tag));
}

/** The user that an `Authorization` header proves. Throws an HttpError unless that user may use the API. */
export function logIn(broker: Broker, authorization: string | undefined, loopback: boolean): User {
  const credentials = parseBase64(/^Basic +(\S+)$/i.exec(authorization ?? "")?.[1] ?? "!");
  if (!credentials) throw new HttpError(401);
  const [name = "", ...rest] = new TextDecoder().decode(credentials).split(":");
  const user = broker.authenticate(name, rest.join(":"), loopback);
  if (!user) throw new HttpError(401, "not_authorized", "Not_Authorized");
  if (!hasRole(user, "management")) throw notAuthorised("Not management user");
  return user;
}
