import type { ImageKind } from "../images/image";
import { systemCommands } from "../images/system";
import { CONFIG_FILE, ProxyService } from "./service";

export const haproxyImage: ImageKind = {
  name: "haproxy",
  servers: { haproxy: (launch) => new ProxyService(launch) },
  edition: (tag) => ({
    config: { command: ["haproxy", "-f", CONFIG_FILE], workdir: "/var/lib/haproxy" },
    commands: systemCommands(`${tag}-slim`),
  }),
};
