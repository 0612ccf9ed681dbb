import type { FileUpdates } from "../../sandbox/host/api";
import type { FileContent, Files } from "../../sandbox/lesson/files";
import { languageOfFile, type Language } from "../../sandbox/languages/languages";
import { difference, fingerprint, sameContent, textOf } from "./contents";
import { outputBudget, SAVED_OUTPUT, type Budget } from "./output-budget";
import { fileKey, type SavedFile, type Work } from "./work";

/** `page` is anything but typing and the machine: Reset, a rename, an import, another tab. */
export type Origin = "editor" | "machine" | "page";
type Listener = (updates: FileUpdates, origin: Origin) => void;

function isUntouched({ content, starter }: SavedFile): boolean {
  return content !== null && starter === fingerprint(content);
}

/**
 * A lesson's files in one language: what is saved, laid over the starter. A file that the student has not touched
 * follows the starter when the lesson changes; one that they have is theirs.
 */
export class Project {
  #starter: Map<string, FileContent>;
  #files: Map<string, FileContent>;
  /** Output that is too large to save, and lives only as long as the page. */
  readonly #oversized = new Map<string, FileContent>();
  /** Files that nobody has typed in since a program wrote them. */
  readonly #machineWrote = new Set<string>();
  readonly #listeners = new Set<Listener>();
  #saving = false;
  #missedChange = false;

  constructor(
    readonly work: Work,
    readonly slug: string,
    readonly language: Language,
    starter: Files,
  ) {
    this.#starter = new Map(Object.entries(starter));
    this.#files = this.#overStarter(this.#saved());
  }

  get files(): Files {
    return Object.fromEntries(this.#files);
  }

  get starter(): Files {
    return Object.fromEntries(this.#starter);
  }

  get oversized(): string[] {
    return [...this.#oversized.keys()];
  }

  /** Files that the student changed, and whose starter has changed since. */
  get outdated(): string[] {
    return Object.entries(this.#saved()).flatMap(([path, file]) => {
      const now = this.#starterPrint(path);
      return file.starter && now && file.starter !== now && !isUntouched(file) ? [path] : [];
    });
  }

  read(path: string): FileContent | undefined {
    return this.#files.get(path);
  }

  filesOf(saved: Record<string, SavedFile>): Files {
    return Object.fromEntries(this.#overStarter(saved));
  }

  readonly subscribe = (listener: Listener): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Follows what another tab or an import saves, until the returned function is called. */
  watch(): () => void {
    this.#reload();
    return this.work.storage.subscribe(({ key, elsewhere }) => {
      if (!key.startsWith(this.#key(""))) return;
      if (!this.#saving) this.#reload();
      else if (elsewhere) this.#missedChange = true;
    });
  }

  update(updates: FileUpdates, origin: Origin): void {
    const changes = Object.entries(updates).filter(([path, content]) => !sameContent(this.read(path), content));
    if (changes.length === 0) return;
    // `rm worker.py` and `> worker.py` have no undo of their own.
    const losesWork = (path: string): boolean => this.#files.has(path) && !this.#machineWrote.has(path);
    if (origin === "machine" && changes.some(([path, content]) => losesWork(path) && !this.#grows(path, content))) {
      this.keepVersion("Before a command changed a file");
    }
    this.#whileSaving(() => {
      // Removals last: a rename that is cut short then leaves two copies rather than none.
      changes.sort(([, a], [, b]) => Number(a === null) - Number(b === null));
      const fits = origin === "machine" ? outputBudget(this.#saved()) : undefined;
      for (const [path, content] of changes) this.#save(path, content, origin, fits);
      this.#savePrograms();
    });
    if (origin !== "machine" || !this.work.lessonLanguage(this.slug)) this.work.noteWork(this.slug, this.language);
    this.#announce(Object.fromEntries(changes), origin);
    if (this.#missedChange) this.#reload();
  }

  /** Makes sure that a hand-in holds the project, even if nothing was typed. */
  claim(): void {
    this.#whileSaving(() => this.#savePrograms());
    this.work.noteWork(this.slug, this.language);
    if (this.#missedChange) this.#reload();
  }

  /** False if the storage has no room for it. */
  keepVersion(reason: string): boolean {
    const saved = this.#saved();
    return Object.values(saved).every(isUntouched) || this.work.keepVersion(this.slug, this.language, reason, saved);
  }

  /** Keeps the present files as a version first. If there is no room for that, changes nothing and returns false. */
  replace(files: Files, reason: string): boolean {
    this.work.storage.refresh();
    if (!this.keepVersion(reason)) return false;
    this.update(difference(this.files, files), "page");
    return true;
  }

  changeStarter(starter: Files): void {
    this.#starter = new Map(Object.entries(starter));
    this.#reload();
  }

  /** The student has seen how the starter changed. */
  acceptStarter(): void {
    const saved = this.#saved();
    for (const path of this.outdated) {
      this.work.storage.set(this.#key(path), { ...saved[path], starter: this.#starterPrint(path) });
    }
  }

  #save(path: string, content: FileContent | null, origin: Origin, fits: Budget | undefined): void {
    const { storage } = this.work;
    const key = this.#key(path);
    const known = storage.get<SavedFile>(key);
    storage.refresh(key);
    if (!sameContent(storage.get<SavedFile>(key)?.content, known?.content) && origin !== "machine") {
      this.keepVersion("Written in another tab");
    }

    if (content === null) this.#files.delete(path);
    else this.#files.set(path, content);
    if (origin === "machine") this.#machineWrote.add(path);
    else this.#machineWrote.delete(path);
    if (content !== null && (fits ? !fits(path, content) : this.#isOversizedOutput(content))) {
      this.#oversized.set(path, content);
      return;
    }
    this.#oversized.delete(path);

    const isStarter = sameContent(content, this.#starter.get(path));
    const starter = known && !isUntouched(known) && !isStarter ? known.starter : this.#starterPrint(path);
    storage.set(key, isStarter ? undefined : { content, starter });
  }

  #grows(path: string, content: FileContent | null): boolean {
    return content !== null && textOf(content).startsWith(textOf(this.read(path) ?? ""));
  }

  #isOversizedOutput(content: FileContent): boolean {
    return (
      textOf(content).length > SAVED_OUTPUT.characters &&
      [...this.#oversized.values()].some((output) => sameContent(output, content))
    );
  }

  /** A grader never takes a program from the starter, so a hand-in needs the untouched ones too. */
  #savePrograms(): void {
    for (const [path, content] of this.#starter) {
      if (!languageOfFile(path)) continue;
      const saved = this.work.storage.get<SavedFile>(this.#key(path));
      if (saved && !isUntouched(saved)) continue;
      this.work.storage.setUnlessChangedElsewhere(this.#key(path), { content, starter: fingerprint(content) });
    }
  }

  #whileSaving(save: () => void): void {
    this.#saving = true;
    save();
    this.#saving = false;
  }

  #overStarter(saved: Record<string, SavedFile>): Map<string, FileContent> {
    const files = new Map(this.#starter);
    for (const [path, file] of Object.entries(saved)) {
      if (file.content === null) files.delete(path);
      else if (!files.has(path) || !isUntouched(file)) files.set(path, file.content);
    }
    return files;
  }

  #reload(): void {
    this.#missedChange = false;
    const before = this.files;
    this.#files = new Map([...this.#overStarter(this.#saved()), ...this.#oversized]);
    const updates = difference(before, this.files);
    for (const path of Object.keys(updates)) this.#machineWrote.delete(path);
    this.#announce(updates, "page");
  }

  #announce(updates: FileUpdates, origin: Origin): void {
    for (const listener of this.#listeners) listener(updates, origin);
  }

  #starterPrint(path: string): string | undefined {
    const content = this.#starter.get(path);
    return content === undefined ? undefined : fingerprint(content);
  }

  #saved(): Record<string, SavedFile> {
    return this.work.files(this.slug, this.language);
  }

  #key(path: string): string {
    return fileKey(this.slug, this.language, path);
  }
}
