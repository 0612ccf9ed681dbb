import type { LucideIcon } from "lucide-react";
import { useId, type KeyboardEvent, type ReactNode, type WheelEvent } from "react";
import { classNames } from "./class-names";
import styles from "./tabs.module.css";

export interface Tab<Id extends string = string> {
  id: Id;
  label: string;
  icon?: LucideIcon;
  badge?: ReactNode;
}

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly Tab<Id>[];
  selected: Id;
  onSelect: (id: Id) => void;
  /** Controls at the end of the row of tabs. */
  actions?: ReactNode;
  className?: string;
  /** The selected tab's content. */
  children: ReactNode;
}

/** A crowded row has no scroll bar, and a mouse's wheel turns only one way. */
function scrollSideways({ currentTarget, deltaY }: WheelEvent): void {
  currentTarget.scrollLeft += deltaY;
}

export function Tabs<Id extends string>(props: TabsProps<Id>): ReactNode {
  const { label, tabs, selected, onSelect, actions, className, children } = props;
  const prefix = useId();
  const selectedIndex = tabs.findIndex((tab) => tab.id === selected);

  function moveByKey(event: KeyboardEvent): void {
    const moves = { ArrowLeft: selectedIndex - 1, ArrowRight: selectedIndex + 1, Home: 0, End: -1 };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const index = (moves[event.key as keyof typeof moves] + tabs.length) % tabs.length;
    onSelect(tabs[index]!.id);
    document.getElementById(prefix + index)?.focus();
  }

  return (
    <div className={classNames(styles.tabs, className)}>
      <div className={styles.bar}>
        <div role="tablist" aria-label={label} className={styles.list} onWheel={scrollSideways}>
          {tabs.map(({ id, label, icon: Icon, badge }, index) => (
            <button
              key={id}
              id={prefix + index}
              type="button"
              role="tab"
              aria-selected={id === selected}
              aria-controls={prefix}
              tabIndex={id === selected ? 0 : -1}
              className={styles.tab}
              onClick={() => onSelect(id)}
              onKeyDown={moveByKey}
            >
              {Icon && <Icon size={14} aria-hidden />}
              {label}
              {Boolean(badge) && <span className={styles.badge}>{badge}</span>}
            </button>
          ))}
        </div>
        {actions && <div className={styles.actions}>{actions}</div>}
      </div>
      <div id={prefix} role="tabpanel" aria-labelledby={prefix + selectedIndex} className={styles.panel}>
        {children}
      </div>
    </div>
  );
}
