// What a node is given as it boots: its default user, and its definitions.

import { join } from "pathe";
import { importDefinitions } from "../../admin/definitions/import";
import { DefinitionsError } from "../../admin/definitions/schema";
import type { Broker } from "../../broker";
import type { FileSystem } from "../../kernel/file-system";
import { ToolError } from "../../shell/tool-error";
import { NotSimulated } from "../errors";
import type { Settings } from "./settings";

/** For a blank broker, which has made the default user and virtual host. */
export function adjustDefaults(broker: Broker, settings: Settings): void {
  const { defaultUser: user, defaultPassword: password, defaultVhost: vhost } = settings.defaults;
  if (settings.definitions !== undefined) {
    broker.deleteUser(user);
    broker.deleteVhost(vhost);
    return;
  }
  if (settings.defaultTags) broker.users.put(user, { password, tags: [...settings.defaultTags] });
  broker.users.setPermissions(user, vhost, settings.defaultPermissions);
}

/** `path` is a file, or a folder of them. */
export function loadDefinitions(broker: Broker, files: FileSystem, path: string): void {
  for (const file of files.isFolder(path) ? files.list(path).map((name) => join(path, name)) : [path]) {
    const bytes = files.read(file);
    if (!bytes) throw new ToolError(`could_not_read_defs: ${file} does not exist`);
    try {
      importDefinitions(broker, bytes);
    } catch (error) {
      if (!(error instanceof DefinitionsError)) throw error;
      const message = `Failed to import definitions from ${file}: ${error.message}`;
      throw error.message.includes("the simulator")
        ? new NotSimulated(`what ${file} defines`, message)
        : new ToolError(message);
    }
  }
}
