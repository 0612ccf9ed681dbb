import { setImmediate } from "node:timers/promises";
import type { BrokerSetup } from "../../sandbox/lesson/broker-setup";
import type { Files } from "../../sandbox/lesson/files";
import type { Package } from "../../sandbox/packages/package";
import { Simulation, type SimulationHost } from "../../sandbox/machine/simulation";

export const NO_BROWSER: SimulationHost = {
  nextTask: () => setImmediate(),
  workers: {
    acquire: () => Promise.reject(new Error("programs need a browser")),
    bundle: () => Promise.reject(new Error("programs need a browser")),
    watchdog: () => ({ cancel() {} }),
  },
};

/** A machine with a shell and a broker, for tests that start no Python or Node. */
export function testSimulation(files: Files = {}, broker: BrokerSetup = "running", packages?: Package[]) {
  return new Simulation({ seed: 1, files, broker, packages, host: NO_BROWSER });
}
