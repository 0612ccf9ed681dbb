"use client";

import { useMemo, type ReactNode } from "react";
import type { BrokerFeed } from "../../sandbox/host/shared/api";
import { Canvas } from "./canvas/canvas";
import { withPublications, type Publication } from "./scene/figure";
import { useFrame, useLivePlayer } from "./use-player";

interface PictureProps {
  feed: Pick<BrokerFeed, "onEvents">;
  /** What the reader can publish. */
  publications: Publication[];
}

/** The moving topology alone, for a figure in a text. It fills its parent, and makes that taller if it must. */
export function Picture({ feed, publications }: PictureProps): ReactNode {
  const player = useLivePlayer(feed);
  const frame = useFrame(player);
  const graph = useMemo(
    () => withPublications(frame.graph, frame.world, publications),
    [frame.graph, frame.world, publications],
  );
  return <Canvas player={player} frame={{ ...frame, graph }} />;
}
