import { dirname } from "pathe";
import { PROJECT_DIR } from "../../../kernel/protocol";
import { SIGNALS } from "../../../kernel/signals";
import { running } from "../running";
import { uptimeMs } from "./perf-hooks";

const HOME = dirname(PROJECT_DIR);
const CORES = 2;
const MEMORY_BYTES = 2 * 1024 ** 3;

export const os = {
  EOL: "\n",
  devNull: "/dev/null",
  constants: { signals: { ...SIGNALS } },
  arch: () => "x64",
  availableParallelism: () => CORES,
  cpus: () =>
    Array.from({ length: CORES }, () => ({ model: "Simulated", speed: 0, times: { user: 0, sys: 0, idle: 0 } })),
  endianness: () => "LE",
  freemem: () => MEMORY_BYTES / 2,
  homedir: () => HOME,
  hostname: () => running().launch.env.HOSTNAME ?? "warren",
  loadavg: () => [0, 0, 0],
  machine: () => "x86_64",
  networkInterfaces: () => ({ lo: [{ address: "127.0.0.1", netmask: "255.0.0.0", family: "IPv4", internal: true }] }),
  platform: () => "linux",
  release: () => "6.0.0",
  tmpdir: () => "/tmp",
  totalmem: () => MEMORY_BYTES,
  type: () => "Linux",
  uptime: () => uptimeMs() / 1000,
  userInfo: () => ({ uid: 1000, gid: 1000, username: "student", homedir: HOME, shell: "/bin/bash" }),
};
