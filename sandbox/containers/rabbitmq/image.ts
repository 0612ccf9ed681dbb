import { DEFAULT_RELEASE, releaseFor } from "../../broker";
import { ENTRY_SCRIPT } from "../first-process";
import type { ImageKind } from "../images/image";
import { systemCommands } from "../images/system";
import { formatPlugins, MANAGEMENT_PLUGIN, PLUGINS_FILE } from "./plugins";
import { RabbitService } from "./service";
import { DATA_FOLDER } from "./settings";

const TAG = /^(latest|alpine|management(-alpine)?|\d+(\.\d+){0,2}(-management)?(-alpine)?)$/;
const PORTS = [4369, 5671, 5672, 15691, 15692, 25672];
const MANAGEMENT_PORTS = [15671, 15672];

const TLS_FILES = ["CACERTFILE", "CERTFILE", "DEPTH", "FAIL_IF_NO_PEER_CERT", "KEYFILE", "VERIFY"];
/** The real image's entry point exits if one of these is set. */
const DEPRECATED = [
  "DEFAULT_PASS_FILE",
  "DEFAULT_USER_FILE",
  ...TLS_FILES.map((name) => `MANAGEMENT_SSL_${name}`),
  ...TLS_FILES.map((name) => `SSL_${name}`),
  "VM_MEMORY_HIGH_WATERMARK",
].map((name) => `RABBITMQ_${name}`);

export const RABBITMQ_COMMANDS = ["ctl", "-diagnostics", "-plugins", "-queues", "-streams", "-upgrade"].map(
  (name) => `rabbitmq${name}`,
);

export const rabbitmqImage: ImageKind = {
  name: "rabbitmq",
  usualTag: `${DEFAULT_RELEASE.name}-management`,
  servers: { "rabbitmq-server": (launch) => new RabbitService(launch) },

  edition(tag) {
    if (!TAG.test(tag)) return undefined;
    const hasManagement = tag.includes("management");
    const { name, version } = releaseFor(tag);
    const asked = /^\d+(\.\d+)?/.exec(tag)?.[0] ?? name;
    return {
      config: {
        entrypoint: [ENTRY_SCRIPT],
        command: ["rabbitmq-server"],
        env: { HOME: DATA_FOLDER, LANG: "C.UTF-8", RABBITMQ_VERSION: version },
        exposed: [...PORTS, ...(hasManagement ? MANAGEMENT_PORTS : [])],
        volumes: [DATA_FOLDER],
      },
      files: {
        "/etc/rabbitmq/conf.d/10-defaults.conf": "loopback_users.guest = false\nlog.console = true\n",
        [PLUGINS_FILE]: formatPlugins([...(hasManagement ? [MANAGEMENT_PLUGIN] : []), "rabbitmq_prometheus"]),
      },
      commands: [
        ...RABBITMQ_COMMANDS,
        ...(hasManagement ? ["rabbitmqadmin"] : []),
        "bash",
        "openssl",
        ...systemCommands(`${tag}-slim`),
      ],
      notice: `${name}.`.startsWith(`${asked}.`)
        ? undefined
        : `RabbitMQ ${version} runs here in place of rabbitmq:${tag}.`,
    };
  },

  objection(env) {
    const errors = DEPRECATED.filter((name) => env[name]).map((name) => `error: ${name} is set but deprecated\n`);
    if (errors.length === 0) return undefined;
    return (
      `${errors.join("")}error: deprecated environment variables detected\n\n` +
      "Please use a configuration file instead; visit https://www.rabbitmq.com/configure.html to learn more\n\n"
    );
  },
};
