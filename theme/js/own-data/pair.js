// Two columns of a table as numbers, with an account of every row that was left out.
import { counted } from "../format.js";
import { decimalMark, isGap, toNumber } from "./numbers.js";
import { DataError } from "./table.js";

/** @import { Mark } from "./numbers.js" */
/** @import { Row, Table } from "./table.js" */
/** @typedef {ReturnType<typeof readPair>} Pair */

/** Only the reader can say whether 1,234 is more than a thousand or a little over one. */
export class MarkError extends DataError {}

/** @type {(table: Table, column: number) => Mark} */
function findMark({ rows, numeric, delimiter, name }, column) {
  const own = decimalMark(rows.map(({ cells }) => cells[column] ?? ""));
  if (own.mark || !own.doubtful) return own.mark ?? ".";
  const others = rows.slice(0, 500).flatMap(({ cells }) => numeric.map((j) => cells[j] ?? ""));
  const mark = decimalMark(others).mark ?? (delimiter === "," ? "." : undefined);
  if (mark) return mark;
  throw new MarkError(
    `“${own.doubtful}” in “${name(column)}” can be read in two ways. Choose the decimal mark.`,
  );
}

/** @param {Table} table @param {number[]} columns @param {Mark} [chosenMark] */
export function readPair(table, columns, chosenMark) {
  const marks = columns.map((j) => chosenMark ?? findMark(table, j));
  /** @type {Map<string, {count: number, first: string}>} */
  const faults = new Map();
  /** @type {(Row & {values: number[]})[]} */
  const rows = [];

  /** Why a row cannot be used, and what to quote of it. @type {(row: Row, values: number[]) => string[] | undefined} */
  function faultOf(row, values) {
    if (table.summaries.includes(row)) return ["a total or an average"];
    if (row.cells.slice(table.width).some(Boolean))
      return ["more cells than the table has columns"];
    const bad = columns[values.findIndex(Number.isNaN)];
    if (bad === undefined) return undefined;
    const cell = row.cells[bad] ?? "";
    return isGap(cell)
      ? [`no value for “${table.name(bad)}”`]
      : [`no number for “${table.name(bad)}”`, cell];
  }
  for (const row of table.rows) {
    const values = columns.map((j, k) => toNumber(row.cells[j] ?? "", marks[k]));
    const [reason, cell] = faultOf(row, values) ?? [];
    if (!reason) {
      rows.push({ ...row, values });
      continue;
    }
    const first = `row ${row.line}${cell ? `, “${cell.slice(0, 30)}”` : ""}`;
    const fault = faults.get(reason) ?? { count: 0, first };
    faults.set(reason, { ...fault, count: fault.count + 1 });
  }

  const leftOut = [...faults].map(
    ([reason, { count, first }]) =>
      `${counted(count, "row")} with ${reason} (${count > 1 ? "first: " : ""}${first})`,
  );
  if (table.emptyRows) leftOut.push(counted(table.emptyRows, "empty row"));
  if (table.titleRows) leftOut.push(`${counted(table.titleRows, "row")} above the table`);
  const [x, y] = [0, 1].map((k) => rows.map(({ values }) => values[k]));
  return { x, y, rows, leftOut, names: columns.map(table.name), columns, labels: table.wordy[0] };
}

/** Why a pair has no correlation, if it has none. @param {Pair} pair */
export function objection({ x, y, rows, names, columns }) {
  if (x.length < 3) return `At least 3 complete rows are needed, and there are ${x.length}.`;
  for (const [k, values] of [x, y].entries()) {
    if (values.some((value) => Math.abs(value - values[0]) > 1e-10 * Math.abs(values[0]))) continue;
    const digits = rows.map(({ cells }) => cells[columns[k]].replace(/\D|0+$/g, ""));
    if (
      values.every((value) => value === values[0]) &&
      digits.every((d) => d.length < 16 || d === digits[0])
    ) {
      return `“${names[k]}” is constant, so its correlation is undefined.`;
    }
    if (digits.some((d) => d.length > 15)) {
      return `“${names[k]}” varies only in digits that a browser cannot hold. Subtract the part that they share.`;
    }
  }
  return undefined;
}
