import type { RuntimeLoader } from "../runtime";
import { free, toggleImage } from "./snapshot";
import { whyPythonCannotRun } from "./support";

export const PYTHON_ASSETS = {
  code: "python.wasm",
  stdlib: "stdlib.zip",
  packages: "packages.zip",
  /** Gzipped. Some servers would unpack a name that ends in `.gz`, and some would not. */
  snapshot: "snapshot.bin",
} as const;

/** Most programs never read it, so it is fetched like a package's bundle, when one does. */
export const LIBRARY_BUNDLE = `python/${PYTHON_ASSETS.stdlib}`;

/** Blobs reach a worker without being copied. */
export interface PythonBoot {
  code: WebAssembly.Module;
  packages: Blob;
  snapshot: Blob;
}

async function compile(file: Blob): Promise<WebAssembly.Module> {
  const bytes = await file.arrayBuffer();
  return WebAssembly.compile(bytes).finally(() => free(bytes));
}

export const pythonLoader: RuntimeLoader<PythonBoot> = {
  assets: [PYTHON_ASSETS.code, PYTHON_ASSETS.packages, PYTHON_ASSETS.snapshot],
  async prepare(assets) {
    const reason = whyPythonCannotRun();
    if (reason) throw new Error(reason);
    const asset = (name: keyof PythonBoot): Blob => assets[PYTHON_ASSETS[name]]!;
    const [code, memory] = await Promise.all([
      compile(asset("code")),
      new Response(asset("snapshot").stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
    ]);
    await toggleImage(memory, code);
    const snapshot = new Blob([memory]);
    free(memory);
    return { code, snapshot, packages: asset("packages") };
  },
};
