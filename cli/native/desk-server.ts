// `warren work`: the course's site, with the live broker and the student's folder behind it.

import { zipSync } from "fflate";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { z } from "zod";
import { Broker } from "../../sandbox/broker";
import { DESK_PATHS, type CheckUpdate } from "../../sandbox/host/shared/desk-protocol";
import { FEED_PATH } from "../../sandbox/host/shared/feed-protocol";
import { wallClock } from "../../sandbox/host/shared/wall-clock";
import { SITE_PATHS } from "../../sandbox/lesson/site";
import type { HandInFile } from "../../sandbox/lesson/work-file";
import { answerSchema } from "../../sandbox/lesson/work/schema";
import { Random } from "../../sandbox/time/random";
import { listenAmqp } from "../broker/amqp-server";
import { CTL_PATH } from "../broker/ctl-protocol";
import type { Listener } from "../broker/listen";
import { refusalOf } from "../broker/site-guard";
import { readCommand, uiHandler } from "../broker/ui-handler";
import { Watcher } from "../broker/watcher";
import { openOnDisk } from "../grade/entries/tree";
import { unpack } from "../grade/entries/unpack";
import { coursePackages } from "../packages/course-packages";
import type { LiveCourse } from "../site/live-course";
import { liveServer } from "../site/live-server";
import { pathOf, send } from "../site/shell-handler";
import { UserError } from "../user-error";
import { requestAt, type Desk } from "./desk";
import { NativeExaminer, QUIET_SECONDS } from "./examiner";
import { AMQP_PORT } from "./protocol";

const bodySchema = z.object({ answers: z.record(z.string(), answerSchema), student: z.string().max(200).optional() });
type Body = z.infer<typeof bodySchema>;

export class DeskServer {
  readonly http: Server;
  private readonly broker: Broker;
  private amqp: Listener | undefined;
  private isChecking = false;

  constructor(
    private readonly live: LiveCourse,
    private readonly desk: Desk,
    private readonly language: string,
  ) {
    const { rabbitmq } = live.course().config;
    const random = new Random(Math.floor(Math.random() * 2 ** 31));
    const broker = (this.broker = new Broker({ clock: wallClock, random, release: rabbitmq }));
    const site = liveServer(live, "127.0.0.1");
    const picture = uiHandler({ broker, watcher: new Watcher(broker), ports: { amqp: AMQP_PORT, http: 0 } });
    this.http = createServer((request, response) => {
      const address = pathOf(request);
      if ([FEED_PATH, CTL_PATH].includes(address) || address.startsWith("/api/")) return picture(request, response);
      if (![SITE_PATHS.course, ...Object.values(DESK_PATHS)].includes(address)) {
        return void site.emit("request", request, response);
      }
      this.answer(request, response).catch((error: Error) => {
        if (response.headersSent) response.end();
        else send(response, 400, "txt", error.message);
      });
    }).on("upgrade", (...args) => site.emit("upgrade", ...args));
  }

  async startBroker(): Promise<void> {
    this.amqp = await listenAmqp(this.broker, { port: AMQP_PORT }).catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      throw new UserError(`your programs need port ${AMQP_PORT}, which is in use. Stop RabbitMQ or the other Warren.`);
    });
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = refusalOf(request);
    if (refusal) return send(response, 403, "txt", refusal);
    if (pathOf(request) === SITE_PATHS.course) {
      const desk = { slug: this.desk.lesson, language: this.language, dir: this.desk.dir };
      const course = { ...this.live.outline(), packages: await coursePackages(this.live.course()), desk };
      return send(response, 200, "json", JSON.stringify(course));
    }
    const body = await readCommand(request, bodySchema);
    if (pathOf(request) === DESK_PATHS.check) return this.check(body, response);
    send(response, 200, "zip", await this.handIn(body));
  }

  /** Each check has a fresh broker at the usual port, which the student's own gives up meanwhile. */
  private async check({ answers }: Body, response: ServerResponse): Promise<void> {
    if (this.isChecking) throw new UserError("A Check is still under way. Try again in a moment.");
    const tell = (update: CheckUpdate): void => void response.write(`${JSON.stringify(update)}\n`);
    const stopper = new AbortController();
    response.once("close", () => stopper.abort()).writeHead(200, { "content-type": "application/x-ndjson" });
    this.isChecking = true;
    this.amqp!.setAccepting(false);
    try {
      const examiner = new NativeExaminer({ quietSeconds: QUIET_SECONDS.practice, home: this.desk.dir });
      const request = await requestAt(this.desk, answers);
      tell({
        verdict: await examiner.check(request, { onResult: (result) => tell({ result }), signal: stopper.signal }),
      });
    } catch (error) {
      tell({ failure: (error as Error).message });
    } finally {
      this.amqp!.setAccepting(true);
      this.isChecking = false;
      response.end();
    }
  }

  /** The folder, beside a hand-in file that holds only the name and the answers. */
  private async handIn({ answers, student }: Body): Promise<Buffer> {
    const { id, title, languages } = this.live.course().config;
    const lessons = { [this.desk.lesson]: { language: languages[0]!, code: {}, answers } };
    const file: HandInFile = { format: "warren-work", version: 2, course: { id, title }, student, lessons };
    const { files } = await unpack([{ ...openOnDisk(this.desk.dir, "one entry"), name: "." }]);
    const own = [...files].filter(([name]) => !/\.warren\.json$|\.zip\//i.test(name));
    return Buffer.from(
      zipSync({ ...Object.fromEntries(own), "answers.warren.json": Buffer.from(JSON.stringify(file)) }),
    );
  }
}
