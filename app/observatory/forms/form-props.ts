import type { BrokerFeed } from "../../../sandbox/host/shared/api";
import type { Frame } from "../player";

export interface FormProps {
  feed: BrokerFeed;
  frame: Frame;
  /** Closes the form, and says what it did. */
  onDone: (outcome: string) => void;
  onClose: () => void;
}
