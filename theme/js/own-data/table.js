// Find the table among the rows: its columns of numbers, its header, and where it ends.
import { median } from "d3-array";
import { DataError, readCells } from "./cells.js";
import { isGap, isNumber } from "./numbers.js";

/** @import { Row } from "./cells.js" */
/** @typedef {ReturnType<typeof readTable>} Table */

const SAMPLE = 500;
const YEAR = /^(19|20)\d\d$/;
const NOTE = /^(\*|(sources?|notes?)\s*:)/i;
const TOTAL = /^(grand |sub-?)?totals?($|\s*[:(])/i;
// These are summaries only at the foot of a table. Elsewhere "Average" may be a rating.
const FOOT = /^(all|sum|mean|average|median|min|max|count|sd|std|stdev)\s*:?$/i;

/** @param {string} cell */
const isText = (cell) => !isGap(cell) && !isNumber(cell);

/** @type {(row: Row | undefined, columns: number[], test: (cell: string) => boolean) => number} */
const count = (row, columns, test) => columns.filter((j) => test(row?.cells[j] ?? "")).length;

/** The columns in which numbers outnumber words, among their first cells that are filled.
 * @param {Row[]} rows */
function numericColumns(rows) {
  const opening = rows.findIndex(({ cells }) => cells.filter(isNumber).length >= 2);
  /** @type {string[][]} */
  const samples = [];
  for (const { cells } of rows.slice(Math.max(opening, 0))) {
    cells.forEach(
      (cell, j) => (samples[j] ??= []).length < SAMPLE && !isGap(cell) && samples[j].push(cell),
    );
  }
  const numeric = samples.flatMap((cells, j) =>
    2 * cells.filter(isNumber).length > cells.length ? [j] : [],
  );
  if (numeric.length >= 2) return numeric;
  const text =
    samples.length > 1 && samples.flat().findLast((cell) => isText(cell) && /\d/.test(cell));
  throw new DataError(
    "Two columns of numbers are needed, separated by tabs, commas or semicolons." +
      (text ? ` A cell such as “${text.slice(0, 30)}” is text, so take out any units.` : ""),
  );
}

/** Where the table starts, and whether that row holds names.
 * @param {Row[]} rows @param {number[]} numeric */
function findTop(rows, numeric) {
  const [numbers, words] = [isNumber, isText].map(
    (test) => (/** @type {number} */ i) => count(rows[i], numeric, test),
  );
  const isWordy = (/** @type {number} */ i) => words(i) > 0 && numbers(i) === 0;
  const start = Math.max(
    0,
    rows.findIndex((_, i) => numbers(i) > Math.max(1, words(i)) && !isWordy(i + 1)),
  );

  // Years are names if what stands under them is not years.
  const years = numeric.filter((j) => YEAR.test(rows[start].cells[j]));
  const areNames =
    years.length === numbers(start) && !count(rows[start + 1], years, (cell) => YEAR.test(cell));
  if (areNames && (start === 0 || words(start - 1) < numeric.length))
    return { top: start, named: true };

  // Otherwise the header is the wordiest row above the data, or the last of equals.
  const above = rows.slice(0, start).map((_, i) => words(i));
  const most = above.reduce((a, b) => Math.max(a, b), 0);
  const top = above.lastIndexOf(most);
  const isFull =
    most > 0 &&
    rows[top].cells.filter(Boolean).length >= rows[start].cells.length - 1 &&
    rows[top].cells.length > 1;
  if (2 * most > numeric.length || isFull) return { top, named: true };
  return { top: rows.findIndex(({ cells }, i) => cells.length > 1 && numbers(i)), named: false };
}

/** A table ends at an empty row that is followed by a note, or by the header of another table.
 * @param {Row[]} rows @param {number[]} numeric */
function beforeTheEnd(rows, numeric) {
  const end = rows.findIndex((row, i) => {
    if (i === 0 || row.line === rows[i - 1].line + 1) return false;
    const isWordy = row.cells.length === 1 || count(row, numeric, isText);
    return NOTE.test(row.cells[0]) || (isWordy && !count(row, numeric, isNumber));
  });
  return end < 0 ? rows : rows.slice(0, end);
}

/** The rows that say they are a total, a summary or a note. @param {Row[]} rows */
function summariesIn(rows) {
  const says = (/** @type {RegExp} */ label) => (/** @type {Row} */ row) =>
    row.cells.some((cell) => label.test(cell));
  const foot =
    rows.findLastIndex((row) => ![TOTAL, FOOT, NOTE].some((label) => says(label)(row))) + 1;
  const isRating = rows.slice(0, foot).some(says(FOOT));
  const atFoot = rows
    .slice(foot)
    .filter((row) => (says(FOOT)(row) && !isRating) || NOTE.test(row.cells[0]));
  return new Set([...rows.filter(says(TOTAL)), ...atFoot]);
}

/**
 * @param {string} text
 * @param {boolean} [named] Whether the first row holds names, if the reader has said.
 */
export function readTable(text, named) {
  const { delimiter, rows: filled } = readCells(text);
  const numeric = numericColumns(filled);
  const { top, named: looksNamed } = findTop(filled, numeric);
  named ??= looksNamed;
  const rest = filled.slice(top + Number(named));
  const rows = beforeTheEnd(rest, numeric);

  const sample = rows.slice(0, SAMPLE);
  const header = named ? [...filled[top].cells] : [];
  // R and pandas leave the column of row labels without a name.
  if (
    named &&
    sample.every(({ cells }) => cells.length === header.length + 1) &&
    sample.some(({ cells }) => cells.at(-1))
  ) {
    header.unshift("");
  }
  const repeated = (/** @type {string} */ name) =>
    header.indexOf(name) !== header.lastIndexOf(name);
  const last = rows.at(-1) ?? filled[top];
  return {
    delimiter,
    named,
    numeric,
    wordy: [...header.keys()].filter((j) => header[j] && !numeric.includes(j)),
    rows,
    summaries: summariesIn(rows),
    /** @param {number} j */
    name: (j) =>
      !header[j] ? `Column ${j + 1}` : repeated(header[j]) ? `${header[j]} (${j + 1})` : header[j],
    width: Math.max(header.length, Math.floor(median(sample, ({ cells }) => cells.length) ?? 0)),
    above: top,
    below: rest.length - rows.length,
    empty: last.line - filled[top].line + 1 - rows.length - Number(named),
  };
}
