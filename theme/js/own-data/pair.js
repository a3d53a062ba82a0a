// Two columns of a table as numbers, with an account of every row that was left out.
import { counted } from "../format.js";
import { sum } from "../maths.js";
import { DataError } from "./cells.js";
import { decimalMark, isGap, toNumber } from "./numbers.js";

/** @import { Row } from "./cells.js" */
/** @import { Mark } from "./numbers.js" */
/** @import { Table } from "./table.js" */
/** @typedef {ReturnType<typeof readPair>} Pair */
/** @typedef {Row & {values: number[]}} Read */

/** Only the reader can say whether 1,234 is more than a thousand or a little over one. */
export class MarkError extends DataError {}

/** The first two columns that do not look like a row number or a constant. @param {Table} table */
export function likelyColumns({ numeric, rows }) {
  const telling = numeric.filter((j) => {
    const values = rows.slice(0, 100).map(({ cells }) => Number(cells[j]));
    return ![0, 1].some((step) => values.every((value, i) => value === values[0] + i * step));
  });
  return (telling.length >= 2 ? telling : numeric).slice(0, 2);
}

/** A column's decimal mark, and the doubtful cell if the mark had to come from other columns.
 * @type {(table: Table, column: number) => {mark: Mark, guessed?: string}} */
function findMark({ rows, numeric, delimiter, name }, column) {
  const { mark: own, doubtful } = decimalMark(rows.map(({ cells }) => cells[column] ?? ""));
  if (own || !doubtful) return { mark: own ?? "." };
  const others = rows.slice(0, 500).flatMap(({ cells }) => numeric.map((j) => cells[j] ?? ""));
  const mark = decimalMark(others).mark ?? (delimiter === "," ? "." : undefined);
  if (!mark) {
    throw new MarkError(
      `“${doubtful}” in “${name(column)}” can be read in two ways. Choose the decimal mark.`,
    );
  }
  const isPlainCsv = delimiter === "," && mark === "." && !doubtful.includes(",");
  return { mark, guessed: isPlainCsv ? undefined : doubtful };
}

/** A first or last row that is the sum of the others in both columns, whatever it is called.
 * @param {Read[]} rows */
function findTotal(rows) {
  const sums = [0, 1].map((k) => sum(rows.map(({ values }) => values[k])));
  const isHalf = (/** @type {Read} */ { values }) =>
    values.every((value, k) => Math.abs(sums[k] - 2 * value) < 1e-3 * Math.abs(value));
  return rows.length > 3 ? [rows[rows.length - 1], rows[0]].find(isHalf) : undefined;
}

/** Why a row cannot be used, and what to quote of it.
 * @type {(table: Table, columns: number[], row: Row, values: number[]) => string[]} */
function faultOf(table, columns, row, values) {
  if (table.summaries.has(row)) return ["a total, a summary or a note"];
  if (row.cells.slice(table.width).some(Boolean)) return ["more cells than the table has columns"];
  const bad = columns[values.findIndex(Number.isNaN)];
  if (bad === undefined) return [];
  const cell = row.cells[bad] ?? "";
  return isGap(cell)
    ? [`no value for “${table.name(bad)}”`]
    : [`no number for “${table.name(bad)}”`, cell];
}

/** @param {Table} table @param {number[]} columns @param {Mark} [chosenMark] */
export function readPair(table, columns, chosenMark) {
  const marks = columns.map((j) =>
    chosenMark ? { mark: chosenMark, guessed: undefined } : findMark(table, j),
  );
  /** @type {Map<string, {count: number, first: string}>} */
  const faults = new Map();
  /** @type {(row: Row, reason: string, cell?: string) => void} */
  function leaveOut({ line }, reason, cell) {
    const { count, first } = faults.get(reason) ?? {
      count: 0,
      first: `row ${line}${cell ? `, “${cell.slice(0, 30)}”` : ""}`,
    };
    faults.set(reason, { count: count + 1, first });
  }

  /** @type {Read[]} */
  let rows = [];
  for (const row of table.rows) {
    const values = columns.map((j, k) => toNumber(row.cells[j] ?? "", marks[k].mark));
    const [reason, cell] = faultOf(table, columns, row, values);
    if (reason) leaveOut(row, reason, cell);
    else rows.push({ ...row, values });
  }
  const total = findTotal(rows);
  if (total) leaveOut(total, "the total of the others");
  rows = rows.filter((row) => row !== total);

  const leftOut = [...faults].map(
    ([reason, { count, first }]) =>
      `${counted(count, "row")} with ${reason} (${count > 1 ? "first: " : ""}${first})`,
  );
  if (table.empty) leftOut.push(counted(table.empty, "empty row"));
  if (table.above) leftOut.push(`${counted(table.above, "row")} above the table`);
  if (table.below) leftOut.push(`${counted(table.below, "row")} below the table`);
  const guesses = marks.flatMap(({ mark, guessed }) =>
    guessed ? `“${guessed}” is read as ${toNumber(guessed, mark)}.` : [],
  );
  const [x, y] = [0, 1].map((k) => rows.map(({ values }) => values[k]));
  return {
    x,
    y,
    rows,
    leftOut,
    guesses,
    names: columns.map(table.name),
    columns,
    labels: table.wordy[0],
  };
}

/** Why a pair has no correlation that can be trusted, if it has none. @param {Pair} pair */
export function objection({ x, y, rows, names, columns }) {
  if (x.length < 3) return `At least 3 complete rows are needed, and there are ${x.length}.`;
  for (const [k, values] of [x, y].entries()) {
    const cells = rows.map(({ cells }) => cells[columns[k]]);
    const plain = cells.findIndex((cell, i) => values[i] && !cell.includes("%"));
    if (plain >= 0 && cells.some((cell) => cell.includes("%"))) {
      return `“${names[k]}” mixes percentages with plain numbers, as in row ${rows[plain].line}. Write them all one way.`;
    }
    if (values.some((value) => Math.abs(value) > 1e300))
      return `“${names[k]}” is too large to add up. Change its units.`;
    if (values.some((value) => Math.abs(value - values[0]) > 1e-10 * Math.abs(values[0]))) continue;
    const digits = cells.map((cell) => cell.replace(/\D|0+$/g, ""));
    if (digits.some((d) => d.length > 15 && d !== digits[0])) {
      return `“${names[k]}” varies only in digits that a browser cannot hold. Subtract the part that they share.`;
    }
    if (values.every((value) => value === values[0]))
      return `“${names[k]}” is constant, so its correlation is undefined.`;
  }
  return undefined;
}
