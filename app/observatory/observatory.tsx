"use client";

import { useEffect, useRef, type ReactNode } from "react";
import { Tabs } from "../ui/tabs";
import { ScopeContext, type ObservatoryProps } from "./context";
import { Forms } from "./forms/forms";
import { Inspector } from "./inspector/inspector";
import styles from "./observatory.module.css";
import { Timeline } from "./timeline";
import { Toolbar } from "./toolbar";
import { useObservatory, type View } from "./use-observatory";
import { MainView, tabsOf } from "./views";

function WholeWindow({ onClose, children }: { onClose: () => void; children: ReactNode }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      className={styles.wholeWindow}
      aria-label="Enlarged picture"
      onClose={(event) => event.target === dialog.current && onClose()}
    >
      {children}
    </dialog>
  );
}

/** A broker's picture, dashboard, log and coach, over one timeline. It fills its parent. */
export function Observatory(props: ObservatoryProps): ReactNode {
  const { feed, replay, fillsWindow } = props;
  const state = useObservatory(props);
  const {
    scope,
    view,
    show,
    selection,
    inspectorPlace,
    form,
    openForm,
    outcome,
    finish,
    isEnlarged,
    setEnlarged,
    measure,
  } = state;

  const content = (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- Escape, from whatever has the focus
    <section
      ref={measure}
      className={styles.observatory}
      aria-label="Broker"
      onKeyDown={(event) => {
        if (event.key !== "Escape" || !selection || form) return;
        event.preventDefault();
        state.deselect();
      }}
    >
      <Tabs<View>
        label="Views of the broker"
        className={styles.tabs}
        tabs={tabsOf(state)}
        selected={view}
        onSelect={show}
        actions={<Toolbar isEnlarged={isEnlarged} onEnlarge={fillsWindow ? undefined : setEnlarged} />}
      >
        <div className={styles.split} data-inspector={selection && inspectorPlace}>
          <MainView state={state} replay={replay} />
          {selection && (
            <div className={styles.side}>
              <Inspector selection={selection} onClose={state.deselect} />
            </div>
          )}
          <output className={styles.outcome} data-failed={outcome?.failed}>
            {outcome?.text}
          </output>
        </div>
      </Tabs>
      <Timeline />
      <Forms request={form} feed={feed} frame={scope.frame} onDone={finish} onClose={() => openForm(undefined)} />
    </section>
  );

  return (
    <ScopeContext value={scope}>
      {isEnlarged ? <WholeWindow onClose={() => setEnlarged(false)}>{content}</WholeWindow> : content}
    </ScopeContext>
  );
}
