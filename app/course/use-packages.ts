import { useMemo } from "react";
import type { Package } from "../../sandbox/packages/package";
import { useCourse } from "./use-course";

/** A lesson's own packages, or else the course's. The list stays the same object for as long as it says the same. */
export function usePackages(own?: Package[]): Package[] {
  const { packages } = useCourse();
  const text = JSON.stringify(own ?? packages ?? []);
  return useMemo(() => JSON.parse(text) as Package[], [text]);
}
