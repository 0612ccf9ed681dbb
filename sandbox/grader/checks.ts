// The types of `warren-lab/checks`, which a lesson's checks.ts imports. load-checks.ts supplies the functions.

import type { Lab } from "./lab";

export type { Duration } from "./duration";
export type { Lab } from "./lab";
export type { Launcher } from "./launcher";
export type { LabBroker, QueueState } from "./lab-broker";
export type { LabCompose, UpOptions } from "./lab-compose";
export type { LabContainer } from "./lab-container";
export type { HttpOptions, HttpResponse } from "./lab-http";
export type { SqlRow, SqlValue } from "./lab-sql";
export type { LabCluster } from "./lab-cluster";
export type { Limit, Repeats } from "./promises";
export type { RunningProgram } from "./running-program";
export type { Delivery, Message } from "./traffic";
export type { FileWrite } from "./write-trap";

export interface CheckOptions {
  /** What holds when the check passes, as the student reads it. */
  title: string;
  points: number;
}

/** Adds a check. It starts on a fresh machine, and passes if `scenario` returns. */
export declare function check(id: string, options: CheckOptions, scenario: (lab: Lab) => Promise<void>): void;

/** The right choices of an exam question. Belongs in checks.hidden.ts. */
export declare function answerKey(questionId: string, choices: string[]): void;
