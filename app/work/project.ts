import type { FileUpdates } from "../../sandbox/host/shared/api";
import type { Language } from "../../sandbox/languages/languages";
import { difference, fingerprint, sameContent } from "../../sandbox/lesson/contents";
import type { FileContent, Files } from "../../sandbox/lesson/files";
import { isUntouched, overStarter } from "../../sandbox/lesson/work/lesson-work";
import { KEYS, type SavedFile, type SavedFiles } from "../../sandbox/lesson/work/saved";
import { authorship, losesTyping, type Author, type AuthoredFile, type Origin } from "./authorship";
import type { Work } from "./work";

type Listener = (updates: FileUpdates, origin: Origin) => void;

/** All that is needed to bring a project back. */
export interface Snapshot {
  saved: SavedFiles;
  unsaved?: Files;
}

/** A lesson's files in one language, as the editor and the machine share them. */
export class Project {
  #starter: Files;
  #files = new Map<string, AuthoredFile>();
  /** Output that is too large to save, and lives only as long as the page. */
  #unsaved = new Map<string, FileContent>();
  readonly #listeners = new Set<Listener>();
  #saving = false;

  constructor(
    readonly work: Work,
    readonly slug: string,
    readonly language: Language,
    starter: Files,
  ) {
    this.#starter = starter;
    this.#reload();
  }

  get files(): Files {
    return Object.fromEntries([...this.#files].map(([path, { content }]) => [path, content]));
  }

  get starter(): Files {
    return this.#starter;
  }

  get unsaved(): string[] {
    return [...this.#unsaved.keys()];
  }

  get snapshot(): Snapshot {
    return { saved: this.#saved(), unsaved: Object.fromEntries(this.#unsaved) };
  }

  /** Files that the student changed, and whose starter has changed since. */
  get outdated(): string[] {
    return Object.entries(this.#saved()).flatMap(([path, file]) => {
      const now = this.#starterPrint(path);
      return file.starter && now && file.starter !== now && !isUntouched(file) ? [path] : [];
    });
  }

  read(path: string): FileContent | undefined {
    return this.#files.get(path)?.content;
  }

  filesOf({ saved, unsaved }: Snapshot): Files {
    return { ...overStarter(saved, this.#starter), ...unsaved };
  }

  readonly subscribe = (listener: Listener): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Follows what another tab or an import saves, until the returned function is called. */
  watch(): () => void {
    this.#reload();
    return this.work.storage.subscribe((keys) => {
      const start = this.#key("");
      const paths = keys.filter((key) => key.startsWith(start)).map((key) => key.slice(start.length));
      if (this.#saving || paths.length === 0) return;
      for (const path of paths) this.#unsaved.delete(path);
      this.#reload();
    });
  }

  update(proposed: FileUpdates, origin: Origin): void {
    const changes = Object.entries(proposed).filter(([path, content]) => !sameContent(this.read(path), content));
    if (changes.length === 0) return;
    const updates = Object.fromEntries(changes);
    const stored = this.#savedOrGiven();
    const authorOf = authorship(this.#files, stored, updates, origin);
    const authored = changes.map(([path, content]) => {
      return [path, content, content === null ? "student" : authorOf(path, content)] as const;
    });
    if (origin === "machine" && losesTyping(stored, updates)) {
      this.keepVersion("Before a command changed a file");
    }

    const values = authored.flatMap(([path, content, author]): [string, SavedFile | undefined][] => {
      if (content !== null && author === "unsaved") {
        this.#unsaved.set(path, content);
        return [];
      }
      this.#unsaved.delete(path);
      return [[this.#key(path), this.#toSave(path, content, author)]];
    });
    this.#saving = true;
    this.work.storage.setAll(values);
    this.#saving = false;
    if (origin !== "machine" || !this.work.hasWorkedOn(this.slug)) this.work.noteWork(this.slug, this.language);
    this.#reload(origin);
  }

  keepVersion(reason: string): void {
    this.work.keepVersion(this.slug, this.language, reason);
  }

  /** Keeps the present files as a version first. */
  replace(files: Files, reason: string): void {
    const updates = difference(this.files, files);
    if (Object.keys(updates).length > 0) this.keepVersion(reason);
    this.update(updates, "page");
  }

  /** As `replace`, but each file is again the student's or a program's, as it was. */
  restore({ saved, unsaved = {} }: Snapshot, reason: string): void {
    this.keepVersion(reason);
    this.#saving = true;
    this.work.replaceFiles(this.slug, this.language, saved);
    this.#saving = false;
    this.#unsaved = new Map(Object.entries(unsaved));
    this.work.noteWork(this.slug, this.language);
    this.#reload();
  }

  changeStarter(starter: Files): void {
    this.#starter = starter;
    this.#reload();
  }

  /** The student has seen how the starter changed. */
  acceptStarter(): void {
    const saved = this.#saved();
    this.work.storage.setAll(
      this.outdated.map((path) => [this.#key(path), { ...saved[path], starter: this.#starterPrint(path) }]),
    );
  }

  #toSave(path: string, content: FileContent | null, author: Author): SavedFile | undefined {
    if (sameContent(content, this.#given(path))) return undefined;
    const known = this.work.storage.get<SavedFile>(this.#key(path));
    const starter = known && !isUntouched(known) ? known.starter : this.#starterPrint(path);
    const isMachine = author === "changed" || author === "made";
    return { content, ...(starter && { starter }), ...(isMachine && { machine: author }) };
  }

  /** The files as the next visit would find them. */
  #savedOrGiven(): Map<string, AuthoredFile> {
    const saved = new Map(Object.entries(this.#saved()));
    const files = Object.entries(overStarter(Object.fromEntries(saved), this.#starter));
    return new Map(files.map(([path, content]) => [path, { content, author: saved.get(path)?.machine ?? "student" }]));
  }

  #reload(origin: Origin = "page"): void {
    const before = this.files;
    this.#files = this.#savedOrGiven();
    for (const [path, content] of this.#unsaved) this.#files.set(path, { content, author: "unsaved" });
    const updates = difference(before, this.files);
    for (const listener of this.#listeners) listener(updates, origin);
  }

  #given(path: string): FileContent | undefined {
    return Object.hasOwn(this.#starter, path) ? this.#starter[path] : undefined;
  }

  #starterPrint(path: string): string | undefined {
    const content = this.#given(path);
    return content === undefined ? undefined : fingerprint(content);
  }

  #saved(): SavedFiles {
    return this.work.files(this.slug, this.language);
  }

  #key(path: string): string {
    return KEYS.file(this.slug, this.language, path);
  }
}
