import type { Clock } from "../time/clock";
import { LIMITS, mebibytes } from "./limits";
import type { Effect } from "./protocol";

const MINUTE_MS = 60_000;
/** Even an effect with no data takes memory, so a flood of them has to count. */
const EFFECT_OVERHEAD_BYTES = 64;

/** What one process has used. Each method returns the limit that was passed, in words for the learner. */
export class Usage {
  private minuteStartedAt = -Infinity;
  private outputBytes = 0;
  private sentBytes = 0;
  private messages = 0;

  constructor(
    private readonly clock: Clock,
    private readonly virtualTime: boolean,
  ) {}

  countEffects(effects: Effect[]): string | undefined {
    if (this.clock.now() - this.minuteStartedAt >= MINUTE_MS) {
      this.minuteStartedAt = this.clock.now();
      this.outputBytes = 0;
    }
    for (const effect of effects) {
      const carrier = effect.type === "file" ? effect.change : effect;
      const size = "data" in carrier ? carrier.data.length : 0;
      if (effect.type === "output") this.outputBytes += size;
      this.sentBytes += size + EFFECT_OVERHEAD_BYTES;
    }
    if (this.outputBytes > LIMITS.outputBytesPerMinute) {
      return `it printed more than ${mebibytes(LIMITS.outputBytesPerMinute)} in a minute. Is a loop endless?`;
    }
    if (this.virtualTime && this.sentBytes > LIMITS.virtualSentBytes) {
      return `it sent or wrote more than ${mebibytes(LIMITS.virtualSentBytes)}. Is a loop endless?`;
    }
    return undefined;
  }

  countMessages(published: number): string | undefined {
    this.messages += published;
    if (!this.virtualTime || this.messages <= LIMITS.virtualMessages) return undefined;
    return `it published more than ${LIMITS.virtualMessages.toLocaleString("en")} messages. Is a loop endless?`;
  }
}
