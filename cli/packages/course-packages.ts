// From `packages:` in a course and its lessons to what each lesson's machine has.

import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import type { PackageLists } from "../../sandbox/lesson/schemas";
import { withRequirements, type Package } from "../../sandbox/packages/package";
import type { Requirement } from "../../sandbox/packages/requirement";
import { COURSE_FILE, openCourse, type Course } from "../course/config";
import { readLessonSource, type LessonSource } from "../course/front-matter";
import { CourseError, fail } from "../course/problem";
import { BUNDLED_COURSE_DIR } from "../paths";
import { obtainBundles } from "./bundles";
import { UNAVAILABLE_NOTE } from "./cache";
import { keyOf, LOCK_FILE, readLock, writeLock, type Request, type Resolution } from "./lock-file";
import { isWheelPath, wheelHash } from "./pypi-registry";
import { builtInPackagesOf, REGISTRIES, REGISTRY_NAMES, type RegistryName } from "./registries";
import { PackageError, type Pin } from "./registry";

interface Wish extends Requirement {
  file: string;
  line: number;
}

/** A file that has a `packages:` key. */
interface Place {
  file: string;
  lists: PackageLists;
  lineOf: (path: PropertyKey[]) => number;
}

export interface LessonPackages {
  all: Package[];
  /** Those that the lesson itself names, with what they need. */
  named: Package[];
}

function placeOf(course: Course, lesson?: LessonSource): Place {
  if (lesson) return { file: lesson.file, lists: lesson.frontMatter.value.packages, lineOf: lesson.frontMatter.lineOf };
  return { file: path.join(course.dir, COURSE_FILE), lists: course.config.packages, lineOf: course.lineOf };
}

function wishesIn(course: Course, place: Place, registry: RegistryName): Wish[] {
  const { file, lists } = place;
  return lists[registry].map((written, index) => {
    const line = place.lineOf(["packages", registry, index]);
    const fromCourse = (): string => path.relative(course.dir, path.resolve(path.dirname(file), written));
    const text = isWheelPath(written) ? fromCourse().replaceAll(path.sep, "/") : written;
    const requirement = REGISTRIES[registry].parse(text);
    const examples = registry === "pypi" ? "flask, flask==3.1.3 or the path of a .whl file" : "express or express@5";
    return requirement
      ? { ...requirement, file, line }
      : fail(file, line, `"${written}" names no package. Write ${examples}`);
  });
}

/** A lesson's version of a package replaces the course's. A name alone keeps it. */
function wishesOf(course: Course, registry: RegistryName, lesson?: LessonSource): Wish[] {
  const byName = new Map<string, Wish>();
  for (const place of [placeOf(course), ...(lesson ? [placeOf(course, lesson)] : [])]) {
    for (const wish of wishesIn(course, place, registry)) {
      if (/[^\w@/.-]|.@|\.whl$/.test(wish.text) || !byName.has(wish.name)) byName.set(wish.name, wish);
    }
  }
  return [...byName.values()].toSorted((a, b) => (a.name < b.name ? -1 : 1));
}

const requestOf = (registry: RegistryName, wishes: Wish[]): Request => ({
  registry,
  requirements: wishes.map(({ text }) => text),
});

/** Undefined while a lesson has an error, since its request is then unknown. */
function keysInUse(course: Course): Set<string> | undefined {
  try {
    const lessons = [undefined, ...course.slugs.map((slug) => readLessonSource(course, slug))];
    const keysOf = (registry: RegistryName): string[] =>
      lessons.map((lesson) => keyOf(requestOf(registry, wishesOf(course, registry, lesson))));
    return new Set(REGISTRY_NAMES.flatMap(keysOf));
  } catch (error) {
    if (error instanceof CourseError) return undefined;
    throw error;
  }
}

function isIntact({ path: wheel, hash }: Pin, dir: string): boolean {
  if (!wheel) return true;
  return existsSync(path.resolve(dir, wheel)) && wheelHash(readFileSync(path.resolve(dir, wheel))) === hash;
}

/** So that adding one package upgrades no other. The course's own list gives way to none of a lesson's. */
function versionsToKeep(course: Course, wishes: Wish[], registry: RegistryName): Pick<Pin, "name" | "version">[] {
  const locked = readLock(course.dir).filter((each) => each.registry === registry);
  const distance = ({ requirements }: Resolution): number =>
    requirements.length - 2 * wishes.filter(({ text }) => requirements.includes(text)).length;
  const [nearest] = locked.toSorted((a, b) => distance(a) - distance(b));
  const isFromRegistry = (pin: Pin): boolean => !pin.path && !pin.of;
  const candidates = [...builtInPackagesOf(REGISTRIES[registry]), ...(nearest?.packages.filter(isFromRegistry) ?? [])];
  const first = new Map(candidates.toReversed().map((each) => [each.name, each]));
  return [...first.values()].filter(({ name, version }) =>
    wishes.every(
      (wish) => wish.name !== name || (!isWheelPath(wish.text) && REGISTRIES[registry].satisfies(version, wish.range)),
    ),
  );
}

async function obtain(course: Course, registry: RegistryName, wishes: Wish[]): Promise<Package[]> {
  const { dir } = course;
  const request = requestOf(registry, wishes);
  const isOther = (each: Resolution): boolean => keyOf(each) !== keyOf(request);
  let pins = readLock(dir).find((each) => !isOther(each))?.packages;
  const isLocked = pins?.every((pin) => isIntact(pin, dir));
  if (!pins || !isLocked) {
    console.error(`Resolving ${request.requirements.join(", ")}…`);
    pins = await REGISTRIES[registry].resolve(request.requirements, {
      dir,
      keep: versionsToKeep(course, wishes, registry),
    });
  }
  const { packages, refusals } = await obtainBundles(pins, REGISTRIES[registry], dir);
  if (refusals[0]) throw new PackageError(refusals.map(({ message }) => message).join("\n"), refusals[0].name);
  if (!isLocked) {
    const inUse = keysInUse(course);
    const others = readLock(dir).filter((each) => isOther(each) && inUse?.has(keyOf(each)) !== false);
    writeLock(dir, [...others, { ...request, packages: pins }]);
  }
  return packages;
}

/** Most lessons make the same request. It is answered anew once the lock file or a wheel has changed. */
const answers = new Map<string, Promise<Package[]>>();

async function packagesFor(course: Course, registry: RegistryName, wishes: Wish[]): Promise<Package[]> {
  // Most of the bundled course needs none of them, and stays usable.
  if (wishes.length === 0 || (course.dir === BUNDLED_COURSE_DIR && existsSync(UNAVAILABLE_NOTE))) return [];
  const files = [LOCK_FILE, ...wishes.map(({ text }) => text).filter(isWheelPath)];
  const times = files.map((file) => statSync(path.resolve(course.dir, file), { throwIfNoEntry: false })?.mtimeMs);
  const key = [course.dir, keyOf(requestOf(registry, wishes)), ...times].join();
  if (!answers.has(key)) answers.set(key, obtain(course, registry, wishes));
  try {
    return await answers.get(key)!;
  } catch (error) {
    answers.delete(key);
    if (!(error instanceof PackageError)) throw error;
    const { file, line } = wishes.find(({ name }) => name === error.culprit) ?? wishes[0]!;
    return fail(file, line, error.message);
  }
}

/** What the playground has. */
export async function coursePackages(course: Course): Promise<Package[]> {
  const lists = REGISTRY_NAMES.map((registry) => packagesFor(course, registry, wishesOf(course, registry)));
  return (await Promise.all(lists)).flat();
}

async function lessonPackagesFrom(
  registry: RegistryName,
  course: Course,
  lesson: LessonSource,
): Promise<LessonPackages> {
  const names = wishesIn(course, placeOf(course, lesson), registry).map(({ name }) => name);
  const isBorrowed = path.dirname(lesson.dir) === BUNDLED_COURSE_DIR && course.dir !== BUNDLED_COURSE_DIR;
  if (isBorrowed && names.length > 0 && course.config.packages[registry].length === 0) {
    // These come with Warren, so a course that names no package needs no installer and no lock.
    const { named } = await lessonPackagesFrom(registry, openCourse(BUNDLED_COURSE_DIR), lesson);
    return { all: named, named };
  }
  const all = await packagesFor(course, registry, wishesOf(course, registry, lesson));
  const roots = names.flatMap((name) => all.find((each) => each.name === name) ?? []);
  const needed = new Set(withRequirements(roots, all));
  return { all, named: all.filter((each) => needed.has(each)) };
}

export async function lessonPackages(course: Course, lesson: LessonSource): Promise<LessonPackages> {
  const parts = await Promise.all(REGISTRY_NAMES.map((registry) => lessonPackagesFrom(registry, course, lesson)));
  return { all: parts.flatMap(({ all }) => all), named: parts.flatMap(({ named }) => named) };
}
