import type { ReactNode } from "react";
import styles from "./console.module.css";

export function Card({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className={styles.card} aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Table({ heads, children }: { heads: ReactNode[]; children: ReactNode }): ReactNode {
  return (
    <div className={styles.table}>
      <table>
        <thead>
          <tr>
            {heads.map((head, index) => (
              <th key={index} scope="col">
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
