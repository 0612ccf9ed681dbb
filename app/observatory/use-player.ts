import { useEffect, useMemo, useSyncExternalStore } from "react";
import type { BrokerFeed } from "../../sandbox/host/shared/api";
import { Player, type Frame, type RequestFrame } from "./player";

export const onNextPaint: RequestFrame = (callback) => void requestAnimationFrame(callback);

export function useLivePlayer(feed: Pick<BrokerFeed, "onEvents">): Player {
  const watch = useMemo(() => ({ feed, player: new Player(onNextPaint) }), [feed]);
  useEffect(() => watch.feed.onEvents((events) => watch.player.receive(events)), [watch]);
  return watch.player;
}

export function useFrame(player: Player): Frame {
  const read = (): Frame => player.frame;
  return useSyncExternalStore(player.onFrame, read, read);
}
