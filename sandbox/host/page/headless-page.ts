// All the script of the blank page in which commands run the sandbox.

import type { Sandbox } from "../shared/api";
import { createSandbox } from "./client";

declare global {
  interface Window {
    sandbox: Sandbox;
  }
}

window.sandbox = createSandbox({ assetsUrl: "/" });
