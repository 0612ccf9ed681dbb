import { createRequire } from "node:module";
import path from "node:path";

/** The package finds itself by its own name, so this holds in the source, in a bundle and once installed. */
export const PACKAGE_DIR = path.dirname(createRequire(import.meta.url).resolve("warren-lab/package.json"));
export const ASSETS_DIR = path.join(PACKAGE_DIR, "dist/assets");
export const SHELL_DIR = path.join(PACKAGE_DIR, "dist/shell");
export const STUDENT_PAGE_DIR = path.join(PACKAGE_DIR, "dist/class/student");
export const INSTRUCTOR_PAGE_DIR = path.join(PACKAGE_DIR, "dist/class/instructor");
export const BUNDLED_COURSE_DIR = path.join(PACKAGE_DIR, "content");
