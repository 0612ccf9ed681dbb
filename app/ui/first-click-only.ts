import type { MouseEventHandler } from "react";

/** For a button that acts on whatever is selected: the second click of a double one would hit the next thing. */
export function firstClickOnly(action: () => void): MouseEventHandler {
  return ({ detail }) => {
    if (detail <= 1) action();
  };
}
