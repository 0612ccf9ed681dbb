import type { JsonTable } from "../../events/values";
import { preconditionFailed } from "../errors";
import { hasPlugin, SHOVEL_PLUGIN } from "../plugins";
import type { User } from "../users";
import type { Vhost } from "../vhost";
import { readDefinition } from "./definition";
import { Shovel } from "./shovel";

const MAX_SHOVELS = 1000;

/** A vhost's dynamic shovels, which RabbitMQ keeps as runtime parameters. */
export class Shovels {
  private readonly byName = new Map<string, Shovel>();

  constructor(private readonly vhost: Vhost) {}

  get(name: string): Shovel | undefined {
    return this.byName.get(name);
  }

  list(): Shovel[] {
    return [...this.byName.values()];
  }

  /** `user` may reach only vhosts of their own through it. */
  set(component: string, name: string, value: JsonTable, user?: User): void {
    const { broker } = this.vhost;
    if (component !== "shovel" || !hasPlugin(broker, SHOVEL_PLUGIN))
      throw preconditionFailed(`component ${component} not found`);
    if (this.byName.size >= MAX_SHOVELS) throw preconditionFailed(`a virtual host may have ${MAX_SHOVELS} shovels`);
    const definition = readDefinition(name, value);
    for (const { host, vhost } of [...definition.source.uris, ...definition.destination.uris]) {
      if (host !== "" || !user || user.permissions.has(vhost)) continue;
      throw preconditionFailed(`user "${user.name}" may not connect to vhost "${vhost}"`);
    }
    this.delete(name);
    this.byName.set(name, new Shovel(this.vhost, name, definition));
  }

  delete(name: string): boolean {
    this.byName.get(name)?.stop();
    return this.byName.delete(name);
  }
}
