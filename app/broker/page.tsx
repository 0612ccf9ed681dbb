"use client";

import { useState, type ReactNode } from "react";
import { connectRemoteFeed, type FeedStatus } from "../../sandbox/host/page/remote-feed";
import { Observatory } from "../observatory/observatory";
import { Logo } from "../ui/logo";
import { ThemeToggle } from "../ui/theme-toggle";
import styles from "./page.module.css";

const STATUSES: Record<FeedStatus, string> = {
  connecting: "Connecting…",
  live: "Connected",
  offline: "Offline. Is warren broker still running?",
};

/** The page that `warren broker` serves beside its AMQP port. */
export default function BrokerPage(): ReactNode {
  const [status, setStatus] = useState<FeedStatus>("connecting");
  const [feed] = useState(() => connectRemoteFeed(setStatus));

  return (
    <div className={styles.page}>
      <title>Warren broker</title>
      <header className={styles.header}>
        <Logo />
        <h1>Warren broker</h1>
        <output className={styles.status} data-status={status}>
          {STATUSES[status]}
        </output>
        <ThemeToggle />
      </header>
      <main>
        <Observatory feed={feed} editable fillsWindow />
      </main>
    </div>
  );
}
