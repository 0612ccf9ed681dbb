import { Cog, Send } from "lucide-react";
import type { ReactNode } from "react";
import type { World } from "../../sandbox/world/world";
import { ExchangeGlyph } from "./canvas/glyphs";
import { useScope } from "./context";
import styles from "./observatory.module.css";

/** Why a broker that does not run takes no connections. */
export function downtimeOf({ containers }: World): string {
  const isBooting = [...containers.values()].some(({ state, booting }) => state === "running" && booting);
  return isBooting ? "The broker is booting" : "The broker is stopped";
}

export function EmptyState(): ReactNode {
  const { frame, controls } = useScope();
  let title = "No exchanges or queues yet";
  let advice = `Start a program${controls?.editable ? ", or add a queue by hand" : ""}. All that it declares and sends appears here.`;
  if (!frame.world.running) {
    title = downtimeOf(frame.world);
    advice = "Once it runs, its exchanges and queues appear here.";
  } else if (!controls) advice = "The replay shows them as they are declared.";
  return (
    <div className={styles.empty}>
      <div className={styles.sketch} aria-hidden>
        <span>
          <Send size={17} />
        </span>
        <hr />
        <ExchangeGlyph type="direct" size={38} />
        <hr />
        <span className={styles.sketchQueue}>
          <i />
          <i />
          <i />
        </span>
        <hr />
        <span>
          <Cog size={17} />
        </span>
      </div>
      <strong>{title}</strong>
      <p>{advice}</p>
    </div>
  );
}
