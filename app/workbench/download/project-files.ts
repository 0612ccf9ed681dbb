import type { Program } from "../../../sandbox/lesson/compiled";
import { COMPOSE_FILE_NAMES, type Files } from "../../../sandbox/lesson/files";
import { descriptorOf, languageOfFile, type Language } from "../../../sandbox/languages/languages";
import { basename, dirname } from "pathe";
import { neededPackages } from "../../../sandbox/packages/imported";
import type { Package } from "../../../sandbox/packages/package";
import { commandFor, inTabOrder, programIndex, TOPOLOGY_FILE } from "../programs";

const COMPOSE = `services:
  rabbitmq:
    image: rabbitmq:4.2-management
    hostname: rabbitmq # RabbitMQ keeps its data under this name
    ports:
      - "127.0.0.1:5672:5672" # your programs
      - "127.0.0.1:15672:15672" # the management UI
    volumes:
      - rabbitmq-data:/var/lib/rabbitmq

volumes:
  rabbitmq-data:
`;

export interface ProjectToPack {
  title: string;
  /** What its machine has besides the built-in packages. */
  packages?: Package[];
  language: Language;
  files: Files;
  programs: Program[];
}

/** The student's own, which may lie in a folder. */
function composeFileOf(files: Files): string | undefined {
  const paths = Object.keys(files).filter((path) => COMPOSE_FILE_NAMES.includes(basename(path)));
  return paths.toSorted((a, b) => a.split("/").length - b.split("/").length)[0];
}

/** Whether a Dockerfile or a compose file starts from the language's image. */
function namesImageOf(language: Language, files: Files): boolean {
  const line = new RegExp(`^\\s*(FROM|image:)\\W+${descriptorOf(language).image.name}\\b`, "m");
  return Object.entries(files).some(
    ([path, text]) => /dockerfile|compose/i.test(path) && typeof text === "string" && line.test(text),
  );
}

/** For a project whose programs are services of its compose file. */
function composeReadme(title: string, compose: string): string {
  return `# ${title}

These are your files from the course, unchanged. You need only Docker. This builds and starts everything, and shows the
logs until you press Ctrl+C:

\`\`\`sh
${compose} up --build
\`\`\`

\`${compose} down\` removes the containers, and \`${compose} down -v\` also deletes their data.
`;
}

function readme({ title, language, files, programs }: ProjectToPack): string {
  const file = composeFileOf(files) ?? "compose.yaml";
  const compose = dirname(file) === "." ? "docker compose" : `docker compose -f "${file}"`;
  if (file in files && namesImageOf(language, files)) return composeReadme(title, compose);
  const code = inTabOrder(Object.keys(files), programs, language).filter(languageOfFile);
  const named = code.filter((path) => programIndex(path, programs, language) >= 0);
  const commands = (named.length > 0 ? named : code).map((path) => commandFor(path, programs));
  const { needs, install } = descriptorOf(language).project;
  const topology = `\nFor the queues and exchanges that you made by hand, import \`definitions.json\` on the UI's Overview page.\n`;
  return `# ${title}

These are your files from the course, unchanged. You need Docker and ${needs}.

Start RabbitMQ. It takes about ten seconds, and then its management UI is at http://localhost:15672. The user and the
password are both \`guest\`, unless the compose file sets others.

\`\`\`sh
${compose} up -d
\`\`\`
${TOPOLOGY_FILE in files ? topology : ""}
Install the client library:

\`\`\`sh
${install}
\`\`\`

Run each program in a terminal of its own:

\`\`\`sh
${commands.join("\n")}
\`\`\`

\`${compose} down\` stops RabbitMQ, and \`${compose} down -v\` also deletes its data.
`;
}

/** The student's files, with what they need on a real computer. None of theirs is replaced. */
export function standaloneProject(project: ProjectToPack): Files {
  const { [TOPOLOGY_FILE]: topology, ...files } = project.files;
  const added: Files = { ["README.md" in files ? "RUNNING.md" : "README.md"]: readme(project) };
  if (!composeFileOf(files)) added["compose.yaml"] = COMPOSE;
  if (topology) added["definitions.json"] = topology;
  const language = descriptorOf(project.language);
  const sources = Object.entries(files).filter((file): file is [string, string] => typeof file[1] === "string");
  const code = sources.flatMap(([path, text]) => (languageOfFile(path) === project.language ? text : []));
  const packages = neededPackages(project.packages ?? [], language.runtime, code);
  const manifest = language.project.manifest(packages, Object.fromEntries(sources));
  added[manifest.path] = manifest.text;
  return { ...added, ...files };
}
