"use client";

import type { ReactNode } from "react";
import type { BrokerFeed } from "../../sandbox/host/shared/api";
import { Canvas } from "./canvas/canvas";
import { useFrame, useLivePlayer } from "./use-player";

/** The moving topology alone, for a figure in a text. It fills its parent. */
export function Picture({ feed }: { feed: Pick<BrokerFeed, "onEvents"> }): ReactNode {
  const player = useLivePlayer(feed);
  return <Canvas player={player} frame={useFrame(player)} />;
}
