// What the CLI writes into a site, and the page reads.

import type { Package } from "../packages/package";
import type { CourseOutline, PublicLesson } from "./compiled";

/** The shell is built under this base path, and the CLI replaces it with the real one. */
export const BASE_PATH_PLACEHOLDER = "/__warren_base__";

/** Paths within a site. */
export const SITE_PATHS = {
  course: "/course/course.json",
  search: "/course/search.json",
  linkedFiles: "/course/files/",
  /** Only the site of a class has this folder. */
  classAssets: "/class-assets",
  liveUpdates: "/course/live",
  serviceWorker: "/service-worker.js",
  webManifest: "/manifest.webmanifest",
  /** No file: the service worker answers, with the paths that it has no copy of. */
  notStored: "/not-stored.json",
  notices: "/third-party-notices.txt",
  lessonPage: (slug: string) => `/lessons/${slug}/`,
  lessonData: (slug: string) => `/course/lessons/${slug}.json`,
};

/** Each page holds this as JSON in `<meta name="warren">`. */
export interface SiteInfo {
  /** `live` is `warren serve`, and `class` is `warren class`. */
  mode: "live" | "static" | "scorm" | "class";
  /** A hash of all that a built site holds. */
  version: string;
}

/** A lesson's text is data, not code: a tag is an HTML element's name or a component's. */
export type TextNode = string | TextElement;

export interface TextElement {
  tag: string;
  props?: Record<string, unknown>;
  children?: TextNode[];
}

export interface LessonPage {
  lesson: PublicLesson;
  text: TextNode[];
}

export interface GlossaryEntry {
  term: string;
  definition: string;
}

export interface SiteCourse extends CourseOutline {
  glossary: GlossaryEntry[];
  /** Those of the playground, and of each lesson that lists none. */
  packages?: Package[];
  /** Slugs of the lessons whose page must be cross-origin isolated. */
  isolated: string[];
  /** Under `warren work`: the lesson that is being done, and where. */
  desk?: { slug: string; language: string; dir: string };
}

/** The text under one heading. */
export interface SearchSection {
  slug: string;
  anchor: string;
  heading: string;
  text: string;
}

/** An author's error. */
export interface Problem {
  file: string;
  line: number;
  message: string;
}

/** What `warren serve` answers in place of data that it cannot compile. */
export interface Problems {
  problems: Problem[];
}

/** The CLI puts this at the head of the service worker. */
export interface OfflineManifest {
  version: string;
  /** By path within the site: the file's SHA-256, in base 64. */
  files: Record<string, string>;
  /** Paths of the files that are stored only once they have been used. */
  onFirstUse: string[];
  /** Paths of the pages that must be cross-origin isolated. */
  isolated: string[];
}

/** A page needs both to be isolated, and the script of each of its workers needs the second. */
export const OPENER_POLICY = ["Cross-Origin-Opener-Policy", "same-origin"] as const;
export const EMBEDDER_POLICY = ["Cross-Origin-Embedder-Policy", "require-corp"] as const;
