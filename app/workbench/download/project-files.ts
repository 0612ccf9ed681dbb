import type { Program } from "../../../sandbox/lesson/compiled";
import type { Files } from "../../../sandbox/lesson/files";
import { descriptorOf, languageOfFile, type Language } from "../../../sandbox/languages/languages";
import { commandFor, inTabOrder, programIndex, TOPOLOGY_FILE } from "../programs";

const COMPOSE_FILE = /^(docker-)?compose\.ya?ml$/;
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
  language: Language;
  files: Files;
  programs: Program[];
}

function readme({ title, language, files, programs }: ProjectToPack): string {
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
docker compose up -d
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

\`docker compose down\` stops RabbitMQ, and \`docker compose down -v\` also deletes its data.
`;
}

/** The student's files, with what they need on a real computer. None of theirs is replaced. */
export function standaloneProject(project: ProjectToPack): Files {
  const { [TOPOLOGY_FILE]: topology, ...files } = project.files;
  const added: Files = { ["README.md" in files ? "RUNNING.md" : "README.md"]: readme(project) };
  if (!Object.keys(files).some((path) => COMPOSE_FILE.test(path))) added["compose.yaml"] = COMPOSE;
  if (topology) added["definitions.json"] = topology;
  const language = descriptorOf(project.language);
  const sources = Object.entries(files).filter((file): file is [string, string] => typeof file[1] === "string");
  const manifest = language.project.manifest(language.packages, Object.fromEntries(sources));
  added[manifest.path] = manifest.text;
  return { ...added, ...files };
}
