import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { vi } from "vitest";
import { Project } from "../../app/work/project";
import { Work } from "../../app/work/work";
import type { Language } from "../../sandbox/languages/languages";
import type { CourseOutline } from "../../sandbox/lesson/compiled";
import type { WorkedLesson } from "../../sandbox/lesson/work/lesson-work";

export const COURSE: CourseOutline = {
  id: "course",
  title: "A course",
  description: "",
  languages: ["python", "javascript"],
  chapters: [{ title: "One", lessons: [{ slug: "hello", title: "Hello", summary: "", minutes: 5 }] }],
};

export const STARTER = { "send.py": "# send", "receive.py": "# receive", "data.csv": "a,b" };
const choices = ["a", "b"].map((id) => ({ id, text: id }));
const question = { kind: "choice" as const, prompt: "", multiple: false, choices };

export const LESSON: WorkedLesson = {
  slug: "hello",
  broker: "running",
  programs: [{ name: "send", args: "" }],
  code: { python: { starter: STARTER }, javascript: { starter: { "send.js": "// send" } } },
  questions: [
    { ...question, id: "quiz", points: 1, correct: ["a"] },
    { ...question, id: "predict", points: 0, correct: ["a"] },
    { ...question, id: "exam", points: 1 },
    { kind: "written", id: "why", prompt: "" },
  ],
};

export function projectIn(work: Work, language: Language = "python", starter = LESSON.code[language]!.starter) {
  const project = new Project(work, "hello", language, starter);
  project.watch();
  return project;
}

/** Empty storages, which Node lacks. Each `Work` opened on them is a reload, or a tab that hears of no other. */
export function freshBrowser() {
  class FakeStorage {
    [key: string]: any;
    getItem(key: string) {
      return this[key] ?? null;
    }
    setItem(key: string, text: string) {
      this[key] = text;
    }
    removeItem(key: string) {
      delete this[key];
    }
  }
  vi.stubGlobal("localStorage", new FakeStorage());
  vi.stubGlobal("indexedDB", new IDBFactory());
  const tabs: Work[] = [];

  /** Waits too for what a conflict has to store. */
  async function settle() {
    for (const tab of [...tabs, ...tabs]) await tab.storage.settled();
  }

  async function open(basePath = "", id = COURSE.id) {
    await settle();
    const work = new Work({ ...COURSE, id }, basePath);
    tabs.push(work);
    await work.storage.load();
    work.resumeLanguage();
    return work;
  }
  return { open, settle };
}
