import type { Answers, CourseOutline } from "../../sandbox/lesson/compiled";
import type { FileContent } from "../../sandbox/lesson/files";
import { languageOfFile, LANGUAGES, type Language } from "../../sandbox/languages/languages";
import { fingerprint } from "./contents";
import { WorkStorage } from "./storage";

export interface Mark {
  score: number;
  maxScore: number;
  language: Language;
}

export interface Progress {
  state: "started" | "done";
  best?: Mark;
}

export interface SavedFile {
  /** Null for a starter's file that the student deleted. */
  content: FileContent | null;
  /** The fingerprint of the starter's file that this one began as. */
  starter?: string;
}

/** A project as it was before something replaced it. */
export interface Version {
  id: string;
  at: number;
  reason: string;
  files: Record<string, SavedFile>;
}

/** The playground is saved like a lesson, under a name that no slug can have. */
export const PLAYGROUND = "@playground";
export const VERSIONS_KEPT = 30;

/** All that a student has done in one course. */
export class Work {
  readonly storage: WorkStorage;
  /** Not followed across tabs: a switch in one would end the programs that run in another. */
  #language: Language | undefined;

  constructor(
    public course: CourseOutline,
    readonly basePath: string,
  ) {
    this.storage = new WorkStorage(basePath, course.id);
    this.#language = this.storage.get("language");
  }

  get language(): Language {
    const { languages } = this.course;
    return languages.find((language) => language === this.#language) ?? languages[0] ?? LANGUAGES[0];
  }

  chooseLanguage(language: Language): void {
    this.#language = language;
    this.storage.prefer("language", language);
  }

  get lastLesson(): string | undefined {
    return this.storage.get("last-lesson");
  }

  visit(slug: string): void {
    this.storage.prefer("last-lesson", slug);
  }

  answers(slug: string): Answers {
    return Object.fromEntries(this.storage.list(answerKey(slug, "")));
  }

  /** Every lesson with saved work, even one that the course has since dropped. */
  slugs(): string[] {
    const keys = ["worked/", "answer/", "mark/"].flatMap((kind) => this.storage.list(kind).map(([key]) => key));
    return [...new Set(keys.map((key) => key.split("/")[0]!))];
  }

  files(slug: string, language: Language): Record<string, SavedFile> {
    return Object.fromEntries(this.storage.list(fileKey(slug, language, "")));
  }

  /** Makes `files` all that is saved of a project. */
  replaceFiles(slug: string, language: Language, files: Record<string, SavedFile>): void {
    for (const path of Object.keys(this.files(slug, language))) {
      if (!Object.hasOwn(files, path)) this.storage.set(fileKey(slug, language, path), undefined);
    }
    for (const [path, file] of Object.entries(files)) this.storage.set(fileKey(slug, language, path), file);
  }

  /** Newest first. */
  versions(slug: string, language: Language): Version[] {
    const versions = this.storage.list<Version>(versionKey(slug, language, "")).map(([, version]) => version);
    return versions.sort((a, b) => b.at - a.at);
  }

  /** False if the storage has no room for it, and then nothing may replace the project. */
  keepVersion(slug: string, language: Language, reason: string, files = this.files(slug, language)): boolean {
    if (Object.keys(files).length === 0) return true;
    const text = JSON.stringify(files);
    const earlier = this.versions(slug, language);
    const id = earlier.find((version) => JSON.stringify(version.files) === text)?.id ?? newId();
    const version: Version = { id, at: Date.now(), reason, files };
    const stored = this.storage.set(versionKey(slug, language, id), version);
    for (const old of earlier.filter((each) => each.id !== id).slice(VERSIONS_KEPT - 1)) {
      if (stored) this.deleteVersion(slug, language, old.id);
    }
    // A blocked storage holds nothing anyway, and the version in memory is as safe as the project was.
    return stored || this.storage.problem === "blocked";
  }

  deleteVersion(slug: string, language: Language, id: string): void {
    this.storage.set(versionKey(slug, language, id), undefined);
  }

  /** The language in which the student last edited or checked a lesson. */
  lessonLanguage(slug: string): Language | undefined {
    return this.storage.get(`worked/${slug}`);
  }

  noteWork(slug: string, language: Language): void {
    this.storage.set(`worked/${slug}`, language);
  }

  bestMark(slug: string): Mark | undefined {
    return this.storage.get(`mark/${slug}`);
  }

  /** Tells apart the states of all that Check marks: the code and the chosen answers. */
  printOfWork(slug: string, language: Language): string {
    const code = Object.entries(this.files(slug, language)).filter(([path]) => languageOfFile(path));
    const choices = Object.entries(this.answers(slug)).filter(([, answer]) => Array.isArray(answer));
    return fingerprint(JSON.stringify([code.map(([path, { content }]) => [path, content]), choices]));
  }

  /** `print` is that of the work when Check was pressed. */
  recordCheck(slug: string, mark: Mark, print: string): void {
    this.recordMark(slug, mark);
    this.storage.set(`checked/${slug}/${mark.language}`, { mark, print });
  }

  /** The mark of the work as it is now. Undefined if it has changed since the last Check. */
  presentMark(slug: string, language: Language): Mark | undefined {
    const last = this.storage.get<{ mark: Mark; print: string }>(`checked/${slug}/${language}`);
    return last?.print === this.printOfWork(slug, language) ? last.mark : undefined;
  }

  /** A mark out of another total comes from a lesson that has changed, and replaces the old one. */
  recordMark(slug: string, mark: Mark): void {
    const best = this.bestMark(slug);
    if (!best || best.maxScore !== mark.maxScore || mark.score >= best.score) this.storage.set(`mark/${slug}`, mark);
  }

  progress(): Record<string, Progress> {
    const progress: Record<string, Progress> = {};
    for (const { slug } of this.course.chapters.flatMap((chapter) => chapter.lessons)) {
      const best = this.bestMark(slug);
      if (best) progress[slug] = { state: best.score >= best.maxScore ? "done" : "started", best };
      else if (this.lessonLanguage(slug) || Object.keys(this.answers(slug)).length > 0) {
        progress[slug] = { state: "started" };
      }
    }
    return progress;
  }
}

export function answerKey(slug: string, question: string): string {
  return `answer/${slug}/${question}`;
}

export function fileKey(slug: string, language: Language, path: string): string {
  return `file/${slug}/${language}/${path}`;
}

function versionKey(slug: string, language: Language, id: string): string {
  return `version/${slug}/${language}/${id}`;
}

// crypto.randomUUID is missing on a plain-HTTP classroom server.
function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
