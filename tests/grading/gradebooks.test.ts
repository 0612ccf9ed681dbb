import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test, vi } from "vitest";
import { csv } from "../../cli/grade/formats/csv";
import { renderer, type OutputOptions } from "../../cli/grade/output";
import type { Results, Submission } from "../../cli/grade/results";
import { SEED } from "../support/seeds";
import { Scratch } from "../support/site";

const CHECK = { id: "works", title: "It <works>", points: 8, hidden: false };

function submission(student: string, score: number | null, account?: Submission["account"]): Submission {
  const failure = { ...CHECK, lesson: "l", passed: false, outcome: "failed", message: "No.\nExpected: yes" } as const;
  const status = score === null ? "ambiguous: two" : "graded";
  return { student, entry: student, account, status, score, maxScore: 8, checks: score ? [failure] : [], lessons: [] };
}

function resultsOf(...submissions: Submission[]): Results {
  const lessons = [{ slug: "l", title: "Work queues", checks: [{ ...CHECK, catches: [] }] }];
  return {
    format: "warren-results",
    version: 1,
    course: "c",
    title: "Work queues",
    seed: 5,
    fingerprint: "",
    lessons,
    submissions,
  };
}

const rowsOf = (text: string) => Papa.parse<string[]>(text, { delimiter: ",", skipEmptyLines: true }).data;

function fill(options: OutputOptions, sheet: string | Buffer, results: Results) {
  using scratch = new Scratch().write({ "sheet.csv": sheet });
  return rowsOf(renderer({ ...options, gradebook: scratch.path("sheet.csv") }, results.title)(results) as string);
}

/** The same sheet, as spreadsheets and people save it. */
function savedForms(rows: string[][]) {
  const blank = rows[0]!.map(() => "");
  return [
    Papa.unparse(rows, { newline: "\n" }),
    `\ufeff${Papa.unparse(rows, { quotes: true })}\r\n`,
    `sep=;\r\n${Papa.unparse(rows, { delimiter: ";" })}`,
    Papa.unparse([blank.with(0, "Marks, week 2"), blank, ...rows, blank], { delimiter: "\t" }),
    Papa.unparse(
      rows.map((row) => [...row, "", ""]),
      { newline: "\r" },
    ),
  ];
}

describe("a Moodle worksheet", () => {
  const moodle = (name: string, id: string) => ({ system: "moodle", name, id }) as const;
  const GERMAN = [
    [
      "ID",
      "Vollständiger Name",
      "E-Mail-Adresse",
      "Status",
      "Gruppe",
      "Bewertung",
      "Bestwertung",
      "Bewertung kann geändert werden",
      "Zuletzt geändert (Bewertung)",
      "Feedback als Kommentar",
    ],
    ["Teilnehmer/in7", "Ana Ruiz", "a@example.org", "Abgegeben", "Rot", "", "20,00", "Ja", "-", "Gut!"],
    ["Teilnehmer/in8", "Ana Ruiz", "b@example.org", "Abgegeben", "Blau", "3,00", "20,00", "Ja", "-", ""],
    ["Teilnehmer/in9", "Zoë Li", "zli@example.org", "Keine Abgabe", "Blau", "5,00", "20,00", "Ja", "-", ""],
  ];
  const grades = (results: Results) =>
    fill({ format: "moodle" }, Papa.unparse(GERMAN), results)
      .slice(1)
      .map((row) => row[5]);

  test.each(savedForms(GERMAN))("is filled in any language, however it was saved (%#)", (sheet) => {
    const results = resultsOf(
      submission("Ana (7)", 7, moodle("Ana Ruiz", "7")),
      submission("Ana (8)", null, moodle("Ana Ruiz", "8")),
    );
    expect(fill({ format: "moodle" }, sheet, results)).toEqual([
      GERMAN[0],
      GERMAN[1]!
        .with(5, "17,5")
        .with(9, "Gut! <br>Automatic checks: 7 of 8. <br>✗ It &#60;works&#62;: No. Expected: yes"),
      GERMAN[2]!.with(5, "").with(9, "Automatic checks: ambiguous: two."),
      GERMAN[3],
    ]);
  });

  test("says once what several checks say", () => {
    const ana = submission("Ana", 2, moodle("Ana Ruiz", "7"));
    ana.checks.push({ ...ana.checks[0]!, title: "It ends" });
    expect(fill({ format: "moodle" }, Papa.unparse(GERMAN), resultsOf(ana))[1]![9]).toMatch(
      /of 8. <br>✗ It &#60;works&#62;; It ends: No. Expected: yes$/,
    );
  });

  test("keeps a comment that looks like a formula as text, with no apostrophe for Moodle to show", () => {
    const sheet = Papa.unparse(GERMAN.with(3, GERMAN[3]!.with(1, "=Zoë").with(9, "-2 zu spät"))).replace("Gut!", "+1");
    const [, ana, , zoe] = fill({ format: "moodle" }, sheet, resultsOf(submission("Ana", 8, moodle("Ana Ruiz", "7"))));
    expect(ana![9]).toMatch(/^&#43;1 <br>/);
    expect([zoe![1], zoe![9]]).toEqual(["'=Zoë", "&#45;2 zu spät"]);
  });

  test("has no backslash before a quote, which Moodle would read as an escape", () => {
    const sheet = Papa.unparse(GERMAN.with(3, GERMAN[3]!.with(9, 'print("\\""), C:\\lab\\')));
    const rows = fill({ format: "moodle" }, sheet, resultsOf(submission("Ana", 8, moodle("Ana Ruiz", "7"))));
    expect(rows[3]![9]).toBe('print("\\ ""), C:\\lab\\ ');
  });

  test("says that a blank will not clear an earlier mark", () => {
    using warnings = vi.spyOn(console, "error").mockReturnValue();
    expect(grades(resultsOf(submission("Zoë Li", null)))).toEqual(["", "3,00", ""]);
    expect(warnings).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("their 5,00 stays until you clear it"));
  });

  test("can be filled twice", () => {
    const results = resultsOf(submission("Ana", 8, moodle("Ana Ruiz", "7")));
    const once = fill({ format: "moodle" }, Papa.unparse(GERMAN), results);
    expect(fill({ format: "moodle" }, Papa.unparse(once), results)).toEqual(once);
  });

  test("gives a group's mark to its members, and not to the participant with the group's id", () => {
    expect(grades(resultsOf(submission("Blau", 4, moodle("Blau", "7"))))).toEqual(["", "10", "10"]);
  });

  test("knows a group by the name that Moodle gives its files, and by no name like it", () => {
    const marks = (first: string, second: string, ...entries: Submission[]) => {
      const sheet = Papa.unparse(GERMAN).replace("Rot", first).replaceAll("Blau", second);
      return fill({ format: "moodle" }, sheet, resultsOf(...entries))
        .slice(1)
        .map((row) => row[5]);
    };
    const group = (name: string, id: string, score = 4) => submission(name, score, moodle(name, id));
    expect(marks("Rot", "Team_1 & co", group("Team 1 amp; co", "7"))).toEqual(["", "10", "10"]);
    expect(marks("Lab 1.1", "Lab 11", group("Lab 1.1", "1"))).toEqual(["10", "3,00", "5,00"]);
    expect(marks("Rot", "Default group", group("Default group", ""), group("Gone", "7", 8))).toEqual(["", "10", "10"]);
  });

  test("is matched by id when marking is anonymous", () => {
    const sheet = [
      "Identifier,Status,Grade,Maximum grade,Marking workflow state,Grade can be changed,Last modified (grade)",
      "Participant 10,Submitted for grading,,20.00,Not marked,Yes,-",
    ].join("\n");
    const results = resultsOf(submission("Participant", 4, moodle("Participant", "10")));
    expect(fill({ format: "moodle" }, sheet, results)[1]![2]).toBe("10");
  });

  test("matches a plain folder by a name that only one row has", () => {
    expect(grades(resultsOf(submission("li-zoe", 8), submission("Ana Ruiz", 8)))).toEqual(["", "3,00", "20"]);
    expect(grades(resultsOf(submission("zli", 8), submission("Zoë Li", 4), submission("a", 2)))).toEqual([
      "5",
      "3,00",
      "5,00",
    ]);
  });

  test("is refused with the cause", () => {
    const results = resultsOf(submission("Ana", 8, moodle("Ana Ruiz", "70")));
    const attempt = (sheet: string | Buffer) => () => fill({ format: "moodle" }, sheet, results);
    expect(attempt(Papa.unparse(GERMAN))).toThrow(/no entry matches a row/);
    expect(attempt(Papa.unparse(GERMAN).replaceAll("20,00", "gut\nschlecht"))).toThrow(/graded in points/);
    expect(attempt(Papa.unparse(GERMAN).replace("3,00", "krank"))).toThrow('Teilnehmer/in8 has the grade "krank"');
    for (const encoding of ["latin1", "utf16le"] as const) {
      expect(attempt(Buffer.from(Papa.unparse(GERMAN), encoding))).toThrow(/not UTF-8.*Excel.*choose "CSV UTF-8"/);
    }
    expect(attempt("a,b\n1,2")).toThrow(/not a Moodle grading worksheet/);
  });
});

describe("a Canvas gradebook", () => {
  const canvas = (id: string) => ({ system: "canvas", name: "ruizana", id }) as const;
  const STUDENT = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
  const EXPORT = [
    [...STUDENT, "Essay (40)", "Work Queues (41)", "Current Score"],
    ["", "", "", "", "", "Manual Posting", "", ""],
    ["    Points Possible", "", "", "", "", "5.00", "100.00", "(read only)"],
    ["Ruiz, Ana", "11", "007", "ana", "A", "4.00", "", "80"],
    ["Ruiz, Ana", "12", "008", "ana2", "A", "4.00", "", "80"],
    ["Li, Zoë", "13", "009", "zli", "A", "", "EX", ""],
    ["Absent, Al", "14", "010", "al", "A", "", "60.00", ""],
  ];
  const results = resultsOf(
    submission("=1+1", 7, canvas("11")),
    submission("b", null, canvas("12")),
    submission("zli", 1),
  );

  test.each([...savedForms(EXPORT), Papa.unparse(EXPORT.map((row) => row.toReversed()))])(
    "gets one column filled, however it was saved (%#)",
    (sheet) => {
      expect(fill({ format: "canvas" }, sheet, results)).toEqual([
        [...STUDENT, "Work Queues (41)"],
        ["Points Possible", "", "", "", "", "100"],
        ["Ruiz, Ana", "11", "007", "ana", "A", "87.5"],
        ["Ruiz, Ana", "12", "008", "ana2", "A", ""],
        ["Li, Zoë", "13", "009", "zli", "A", "EX"],
        ["Absent, Al", "14", "010", "al", "A", "60"],
      ]);
    },
  );

  test("has a blank for an entry that was not graded, whatever it held", () => {
    const ungraded = resultsOf(submission("Al", null, canvas("14")));
    expect(fill({ format: "canvas" }, Papa.unparse(EXPORT), ungraded).at(-1)!.at(-1)).toBe("");
  });

  test("is refused if its points cannot be read", () => {
    const sheet = Papa.unparse(EXPORT).replace("100.00", "100 pts");
    expect(() => fill({ format: "canvas" }, sheet, results)).toThrow('of Work Queues (41) is "100 pts"');
  });

  test("needs --column when no assignment has the lesson's title", () => {
    const sheet = Papa.unparse(EXPORT).replace("Work Queues", "Lab 2");
    expect(() => fill({ format: "canvas" }, sheet, results)).toThrow(
      /--column. It has "Essay \(40\)" and "Lab 2 \(41\)"/,
    );
    expect(fill({ format: "canvas", column: "lab 2" }, sheet, results)[2]!.at(-1)).toBe("87.5");
  });

  test.each(["", "0.00"])("is never filled on a guessed scale, when its points are '%s'", (points) => {
    const sheet = Papa.unparse(EXPORT).replace("100.00", points);
    expect(() => fill({ format: "canvas" }, sheet, results)).toThrow("or give --out-of");
    expect(fill({ format: "canvas", outOf: 16 }, sheet, results)[2]!.at(-1)).toBe("14");
    expect(() => fill({ format: "canvas", outOf: 16 }, Papa.unparse(EXPORT), results)).toThrow(
      "100, but --out-of is 16",
    );
  });

  test("is written anew without an export, once its scale is given", () => {
    expect(() => renderer({ format: "canvas" }, "")).toThrow(/--gradebook, or .* --out-of/);
    expect(rowsOf(renderer({ format: "canvas", outOf: 100 }, "")(results) as string)).toEqual([
      [...STUDENT, "Work queues"],
      ["Points Possible", "", "", "", "", "100"],
      ["'=1+1", "11", "", "", "", "87.5"],
      ["b", "12", "", "", "", ""],
      ["zli", "", "", "", "", "12.5"],
    ]);
  });
});

describe("Gradescope's results", () => {
  function withStatus(status: string) {
    const lesson = { slug: "l", status, score: null, maxScore: 8, notes: [], writtenAnswers: [] };
    return renderer({ format: "gradescope" }, "")(resultsOf({ ...submission("ana", null), status, lessons: [lesson] }));
  }

  test.each(["misnamed: rename it", "not handed in: the entry is empty"])("are 0 and the reason for %s", (status) => {
    expect(JSON.parse(withStatus(status) as string)).toMatchObject({
      score: 0,
      output: `Not graded: ${status}`,
      tests: [{ score: 0, max_score: 8, visibility: "visible" }],
    });
  });

  test("give a failed check the part of its points that it earned", () => {
    const graded = submission("ana", 1);
    const results = resultsOf({ ...graded, checks: graded.checks.map((check) => ({ ...check, earned: 1 })) });
    const { tests } = JSON.parse(renderer({ format: "gradescope" }, "")(results) as string);
    expect(tests).toMatchObject([{ status: "failed", score: 1 }]);
  });

  test.each(["broken check: a", "not gradable: b", "grading failed twice: c"])("are not written for %s", (status) => {
    expect(() => withStatus(status)).toThrow(status);
  });
});

test("any name stays one cell of text in a spreadsheet", () => {
  const names = fc.string({ unit: fc.constantFrom(...'=+-@\t\r\n",; aé(1'.split("")), minLength: 1 });
  const property = fc.property(names, (name) => {
    const [, row] = Papa.parse<string[]>(csv(resultsOf(submission(name, null))), {
      delimiter: ",",
      newline: "\r\n",
    }).data;
    expect([name, `'${name}`]).toContain(row![0]);
    expect(row![0]).not.toMatch(/^\s*[=+@]|^\s*-.*[a(]/s);
    expect(row!.slice(1, 5)).toEqual(["ambiguous: two", "", "8", ""]);
  });
  fc.assert(property, { seed: SEED, numRuns: 500 });
});
