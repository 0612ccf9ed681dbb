import { useState, type ReactNode } from "react";
import { Button } from "../../ui/button";
import { formatNumber } from "../../../sandbox/text/quantities";
import { Hint } from "../parts";
import styles from "./dashboard.module.css";

const PAGE_ROWS = 50;

export interface Column<Row> {
  title: string;
  /** A number is set to the right. */
  cell(row: Row): ReactNode;
  numeric?: boolean;
}

interface TableProps<Row> {
  title: string;
  rows: Row[];
  keyOf: (row: Row) => string | number;
  columns: Column<Row>[];
}

export function Table<Row>({ title, rows, keyOf, columns }: TableProps<Row>): ReactNode {
  const [limit, setLimit] = useState(PAGE_ROWS);
  if (rows.length === 0) return <Hint>No {title.toLowerCase()}.</Hint>;
  return (
    <div className={styles.table}>
      <table aria-label={title}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} scope="col" data-numeric={column.numeric}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, limit).map((row) => (
            <tr key={keyOf(row)}>
              {columns.map((column) => {
                const content = column.cell(row);
                return (
                  <td key={column.title} data-numeric={column.numeric}>
                    {typeof content === "number" ? formatNumber(content) : content}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > limit && (
        <Button size="small" variant="ghost" onClick={() => setLimit(limit + PAGE_ROWS)}>
          Show more of the {formatNumber(rows.length)}
        </Button>
      )}
    </div>
  );
}
