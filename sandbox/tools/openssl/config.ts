// The files of `-config` and `-extfile`.

import { splitOnce } from "../../text/split-once";
import type { Request } from "../../x509";
import type { Session } from "./session";

export type Section = [name: string, value: string][];

export class Config {
  private readonly sections = new Map<string, Section>([["default", []]]);

  constructor(
    private readonly session: Session,
    text: string,
    private readonly file: string,
  ) {
    let section = this.sections.get("default")!;
    for (const [index, whole] of text.split("\n").entries()) {
      const line = whole.replace(/#.*/, "").trim();
      const title = /^\[(.*)\]$/.exec(line)?.[1]!.trim();
      const [name, value] = splitOnce(line, "=");
      if (title !== undefined) this.sections.set(title, (section = this.sections.get(title) ?? []));
      else if (value !== undefined) section.push([name.trim(), value.trim().replace(/^"(.*)"$/, "$1")]);
      else if (line) session.fail(`error on line ${index + 1} of ${file}: missing equal sign`);
    }
  }

  static async read(session: Session, file: string): Promise<Config> {
    return new Config(session, await session.read(file, (text) => text), file);
  }

  value(section: string, name: string): string | undefined {
    return this.sections.get(section)?.findLast(([each]) => each === name)?.[1];
  }

  section(title: string): Section {
    const section = this.sections.get(title) ?? this.session.fail(`${this.file} has no section [${title}]`);
    const withVariable = section.find(([, value]) => /\$[\w{(]/.test(value));
    if (withVariable)
      this.session.fail(`${this.file}: this simulated machine does not expand the $ in ${withVariable.join(" = ")}`);
    return section;
  }

  /** `@names` stands for the lines of the section `[names]`. */
  extensions(lines: Section): Request["extensions"] {
    const expand = (item: string): string[] =>
      item.startsWith("@") ? this.section(item.slice(1)).map((line) => line.join(":")) : [item];
    return lines.flatMap(([name, value]) => {
      const items = value.split(",").map((item) => item.trim());
      return this.session.x509.makeExtension(name, items.filter(Boolean).flatMap(expand)) ?? [];
    });
  }
}
