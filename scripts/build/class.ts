import { rmSync } from "node:fs";
import path from "node:path";
import { bundleForBrowser, DIST, type BuildStep } from "./step";

const output = path.join(DIST, "class");

/** Apart from the shell and the assets, so that a site without a class holds none of it. */
export const step: BuildStep = {
  output,
  async run() {
    rmSync(output, { recursive: true, force: true });
    const bundles = ["student", "instructor"].map((role) =>
      bundleForBrowser({
        entryPoints: { [role]: `app/class/${role}/main.tsx` },
        outdir: path.join(output, role),
        loader: { ".woff2": "file" },
        define: { "process.env.NEXT_PUBLIC_BASE_PATH": '""' },
      }),
    );
    await Promise.all(bundles);
  },
};
