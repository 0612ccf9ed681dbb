import { LANGUAGES, type Language } from "../../sandbox/languages/languages";
import type { CourseOutline } from "../../sandbox/lesson/compiled";
import { isUntouched } from "../../sandbox/lesson/work/lesson-work";
import {
  betterMark,
  KEYS,
  savedAnswers,
  savedFiles,
  type Mark,
  type SavedCheck,
  type SavedFiles,
  type SavedWork,
} from "../../sandbox/lesson/work/saved";
import { surplusVersions, versionId, versionsOf, type Version } from "../../sandbox/lesson/work/versions";
import { WorkStorage } from "./storage/storage";

export interface Progress {
  state: "started" | "done";
  best?: Mark;
}

/** The playground is saved like a lesson, under a name that no slug can have. */
export const PLAYGROUND = "@playground";

/** All that a student has done in one course. */
export class Work {
  readonly storage: WorkStorage;
  /** Not followed across tabs: a switch in one would end the programs that run in another. */
  #language: Language | undefined;

  /** `place` is the site's base path, or names a student of a learning system. */
  constructor(
    public course: CourseOutline,
    place: string,
  ) {
    this.storage = new WorkStorage([place, course.id]);
  }

  get saved(): SavedWork {
    return this.storage.saved;
  }

  get language(): Language {
    const { languages } = this.course;
    return languages.find((language) => language === this.#language) ?? languages[0] ?? LANGUAGES[0];
  }

  chooseLanguage(language: Language): void {
    this.#language = language;
    this.storage.set("language", language);
    this.storage.announce();
  }

  /** Takes up the language that was last chosen, here or anywhere else. */
  resumeLanguage(): void {
    this.#language = this.storage.get("language");
    this.storage.announce();
  }

  get lastLesson(): string | undefined {
    return this.storage.get("last-lesson");
  }

  visit(slug: string): void {
    this.storage.set("last-lesson", slug);
  }

  files(slug: string, language: Language): SavedFiles {
    return savedFiles(this.saved, slug, language);
  }

  /** Makes `files` all that is saved of a project. */
  replaceFiles(slug: string, language: Language, files: SavedFiles): void {
    const removals = Object.keys(this.files(slug, language)).map((path) => [path, undefined] as const);
    const values = [...new Map([...removals, ...Object.entries(files)])];
    this.storage.setAll(values.map(([path, file]) => [KEYS.file(slug, language, path), file]));
  }

  /** By id, the newest first. */
  versions(slug: string, language: Language): [string, Version][] {
    return versionsOf(this.saved, slug, language);
  }

  keepVersion(slug: string, language: Language, reason: string, files = this.files(slug, language)): void {
    if (Object.values(files).every(isUntouched)) return;
    const id = versionId(files);
    const others = this.versions(slug, language).filter(([other]) => other !== id);
    const version = { at: Math.max(Date.now(), (others[0]?.[1].at ?? 0) + 1), reason, files };
    const removals = surplusVersions([[id, version], ...others]).map((old) => [old, undefined] as const);
    const values = [[id, version] as const, ...removals];
    this.storage.setAll(values.map(([each, value]) => [KEYS.version(slug, language, each), value]));
  }

  noteWork(slug: string, language: Language): void {
    this.storage.set(KEYS.worked(slug), language);
  }

  hasWorkedOn(slug: string): boolean {
    return this.storage.get(KEYS.worked(slug)) !== undefined;
  }

  recordCheck(slug: string, check: SavedCheck): void {
    this.storage.setAll([
      [KEYS.check(slug, check.mark.language), check],
      [KEYS.bestMark(slug), betterMark(this.storage.get(KEYS.bestMark(slug)), check.mark)],
    ]);
  }

  progress(): Record<string, Progress> {
    const progress: Record<string, Progress> = {};
    for (const { slug } of this.course.chapters.flatMap((chapter) => chapter.lessons)) {
      const best = this.storage.get<Mark>(KEYS.bestMark(slug));
      if (best) progress[slug] = { state: best.score >= best.maxScore ? "done" : "started", best };
      else if (this.hasWorkedOn(slug) || Object.keys(savedAnswers(this.saved, slug)).length > 0) {
        progress[slug] = { state: "started" };
      }
    }
    return progress;
  }
}
