import type { Broker, Node, User, Vhost } from "../../broker";
import { decodeText } from "../../bytes/text";
import type { JsonTable } from "../../events/values";
import type { ManagementRequest, ManagementResponse } from "../http";
import { Body } from "./body";
import { listing, selectColumns } from "./listing";
import { hasRole, type Role } from "./login";
import { found, jsonResponse, notAuthorised } from "./responses";

export interface ManagementOptions {
  /** The node that is asked; when absent, the first that can answer. */
  node?: Node;
  /** Skips the login, for the product's own pages. */
  asAdministrator?: boolean;
  /** False for a client on another machine, where `guest` may not log in. */
  loopback?: boolean;
  /** What the API reports as its listeners; RabbitMQ's defaults when absent. */
  ports?: { amqp: number; http: number };
}

type Handler = (call: Call) => ManagementResponse;

/** Keyed by path below `/api/`, where `:name` is a parameter. The first path that matches is taken. */
export type Routes = Record<string, Route>;
export type Route = { needs?: Role } & Partial<Record<"GET" | "PUT" | "POST" | "DELETE", Handler>>;

const LACKS_ROLE: Record<Role, string> = {
  management: "Not management user",
  policymaker: "User not authorised to access object",
  monitoring: "Not monitor user",
  administrator: "Not administrator user",
};

/** One request, as a route sees it. */
export class Call {
  readonly broker: Broker;

  constructor(
    readonly node: Node,
    readonly request: ManagementRequest,
    private readonly parameters: Map<string, string>,
    readonly query: Map<string, string>,
    /** Absent for the product's own pages, which may do anything. */
    readonly user: User | undefined,
    readonly options: ManagementOptions,
  ) {
    this.broker = node.broker;
  }

  /** Makes the broker check this user's permissions, and what this node can reach. */
  get client(): { user?: User; node: Node } {
    return { user: this.user, node: this.node };
  }

  hasRole(role: Role): boolean {
    return !this.user || hasRole(this.user, role);
  }

  authorize(role: Role = "management"): void {
    if (!this.hasRole(role)) throw notAuthorised(LACKS_ROLE[role]);
    const vhost = this.parameters.has("vhost") && this.broker.vhosts.get(this.parameter("vhost"));
    if (!vhost || this.mayEnter(vhost) || this.hasRole("administrator")) return;
    throw notAuthorised("User not authorised to access virtual host");
  }

  parameter(name: string): string {
    return this.parameters.get(name)!;
  }

  exchangeName(parameter = "exchange"): string {
    return this.parameter(parameter) === "amq.default" ? "" : this.parameter(parameter);
  }

  body(...required: string[]): Body {
    const { body = "" } = this.request;
    return new Body(typeof body === "string" ? body : decodeText(body), required);
  }

  vhost(): Vhost {
    const writes = this.request.method === "PUT" || this.request.method === "POST";
    return found(this.broker.vhosts.get(this.parameter("vhost")), writes ? "vhost_not_found" : undefined);
  }

  /** The one that the path names, or else those that the user may enter. A user with `seesAll` gets every one. */
  vhosts(seesAll: Role = "administrator"): Vhost[] {
    if (this.parameters.has("vhost")) return [this.vhost()];
    return [...this.broker.vhosts.values()].filter((vhost) => this.hasRole(seesAll) || this.mayEnter(vhost));
  }

  one(row: JsonTable): ManagementResponse {
    return jsonResponse(selectColumns(row, this.query));
  }

  many(rows: JsonTable[], ...order: string[]): ManagementResponse {
    return jsonResponse(listing(rows, order, this.query));
  }

  mayEnter(vhost: Vhost): boolean {
    return !this.user || this.user.permissions.has(vhost.name);
  }
}
