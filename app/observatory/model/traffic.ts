import type { LogEvent } from "../../../sandbox/events/log-event";
import { isRecalled, type World } from "../../../sandbox/world/world";

/** One second: the counts at its end, and what happened during it. */
export interface Sample {
  second: number;
  ready: number;
  unacked: number;
  incoming: number;
  delivered: number;
  acked: number;
}

const MAX_SAMPLES = 300;
const QUIET = { incoming: 0, delivered: 0, acked: 0 };

function sampleFor(samples: Sample[], second: number): Sample {
  const last = samples.at(-1);
  if (last && last.second >= second) return last;
  if (samples.length >= MAX_SAMPLES) samples.shift();
  samples.push({ second, ready: last?.ready ?? 0, unacked: last?.unacked ?? 0, ...QUIET });
  return samples.at(-1)!;
}

interface VhostTraffic {
  total: Sample[];
  queues: Map<string, Sample[]>;
}

/** Depths and rates by the second, for the charts. A quiet second takes no sample. */
export class Traffic {
  private readonly vhosts = new Map<string, VhostTraffic>();

  count(event: LogEvent, world: World): void {
    if (event.type === "broker.reset") this.vhosts.clear();
    if (event.type === "vhost.deleted") this.vhosts.delete(event.vhost);
    if (!("ready" in event) && event.type !== "message.published" && event.type !== "queue.deleted") return;

    let vhost = this.vhosts.get(event.vhost);
    if (!vhost) this.vhosts.set(event.vhost, (vhost = { total: [], queues: new Map() }));
    const second = Math.floor(event.at / 1000);
    const total = sampleFor(vhost.total, second);
    if (event.type === "message.published") {
      if (!event.deadLetterOf && !isRecalled(event)) total.incoming++;
      return;
    }

    let samples = vhost.queues.get(event.queue);
    if (!samples) vhost.queues.set(event.queue, (samples = []));
    const sample = sampleFor(samples, second);
    const queue = world.vhosts.get(event.vhost)?.queues.get(event.queue);
    if (!queue) vhost.queues.delete(event.queue);
    for (const count of ["ready", "unacked"] as const) {
      total[count] += (queue?.[count] ?? 0) - sample[count];
      sample[count] = queue?.[count] ?? 0;
    }
    if (queue?.recalling) return;
    if (event.type === "queue.depth" && event.skipped) {
      for (const counts of [sample, total]) {
        counts.incoming += event.skipped.enqueued;
        counts.delivered += event.skipped.delivered;
        counts.acked += event.skipped.acked;
      }
    }
    if (event.type === "message.enqueued") sample.incoming++;
    const rate = event.type === "message.delivered" ? "delivered" : event.type === "message.acked" ? "acked" : null;
    if (!rate) return;
    sample[rate]++;
    total[rate]++;
  }

  /** One sample for each of the `seconds` that end with `lastSecond`, of one queue or of a whole vhost. */
  window(vhost: string, queue: string | undefined, lastSecond: number, seconds: number): Sample[] {
    const traffic = this.vhosts.get(vhost);
    const samples = (queue === undefined ? traffic?.total : traffic?.queues.get(queue)) ?? [];
    return Array.from({ length: seconds }, (_, index) => {
      const second = lastSecond - seconds + 1 + index;
      const known = samples.findLast((sample) => sample.second <= second);
      return known?.second === second ? known : { ready: 0, unacked: 0, ...known, ...QUIET, second };
    });
  }
}
