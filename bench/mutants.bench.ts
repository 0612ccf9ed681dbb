// `warren check --mutants` on each bundled lesson, with the start of Node and of the browser. LESSONS names fewer.

import { openCourse } from "../cli/course/course";
import { BUNDLED_COURSE_DIR } from "../cli/paths";
import { warren } from "../tests/support/site";
import { millisecondsFor, type Figure } from "./figure";

const MOST_SECONDS = 120;

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const slug of process.env["LESSONS"]?.split(",") ?? openCourse(BUNDLED_COURSE_DIR).slugs) {
    let counts: string | undefined;
    const milliseconds = await millisecondsFor(async () => {
      const { code, stdout, stderr } = await warren(["check", "--mutants", "--lesson", slug]);
      if (code !== 0) throw new Error(stdout + stderr);
      counts = /\d+ mutants made, .* harmless/.exec(stdout)?.[0];
    });
    const value = milliseconds / 1000;
    const target = { text: `${MOST_SECONDS} s`, met: value <= MOST_SECONDS };
    if (counts) figures.push({ work: `${slug}: ${counts}`, value, unit: "s", target });
  }
  return figures;
}
