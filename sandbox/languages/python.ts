import type { LanguageDescriptor } from "./descriptor";

const CODING_LINE = /^(?:.*\r?\n)?[ \t]*#.*coding[:=]/;

export const python: LanguageDescriptor = {
  name: "Python",
  extensions: [".py"],
  fences: ["python", "py"],
  runtime: "python",
  runtimeName: "Python",
  acceptsOtherEncoding: (text) => CODING_LINE.test(text),
  project: {
    needs: "Python 3",
    install: `python3 -m venv .venv
source .venv/bin/activate    # on Windows: .venv\\Scripts\\activate
pip install -r requirements.txt`,
    manifest: (packages) => ({
      path: "requirements.txt",
      text: Object.entries(packages)
        .map(([name, version]) => `${name}==${version}\n`)
        .join(""),
    }),
  },
  image: {
    name: "python",
    version: "3.14",
    commands: ["python3", "python", "pip", "pip3"],
    systemPackage: /^(python3?|py3)(-|$)/,
  },
  packages: { pika: "1.4.4", "python-dotenv": "1.2.5" },
};
