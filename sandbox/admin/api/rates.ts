// RabbitMQ samples every counter every five seconds. Here a counter is sampled only when somebody asks for it, so a
// rate is the average since an earlier request, and an unwatched broker does no work.

import type { Broker } from "../../broker";
import type { JsonTable } from "../../events/values";

type Counters = Record<string, number>;
interface Sample {
  atMs: number;
  counters: Counters;
}

const SAMPLE_INTERVAL_MS = 5000;
const history = new WeakMap<object, { older: Sample; newer: Sample }>();

/** Adds `<name>_details: { rate }` beside each counter. `owner` is whatever lives as long as the counters do. */
export function withRates(broker: Broker, owner: object, counters: Counters): JsonTable {
  const now: Sample = { atMs: broker.clock.now(), counters };
  let { older, newer } = history.get(owner) ?? { older: now, newer: now };
  if (now.atMs - newer.atMs >= SAMPLE_INTERVAL_MS) [older, newer] = [newer, now];
  history.set(owner, { older, newer });

  const seconds = (now.atMs - older.atMs) / 1000;
  const result: JsonTable = {};
  for (const [name, count] of Object.entries(counters)) {
    const perSecond = seconds > 0 ? (count - (older.counters[name] ?? 0)) / seconds : 0;
    result[name] = count;
    result[`${name}_details`] = { rate: Math.round(perSecond * 10) / 10 };
  }
  return result;
}
