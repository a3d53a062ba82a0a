// From pasted or dropped text to rows, with the title, the header and any total set apart.
import Papa from "papaparse";
import { sum } from "../maths.js";
import { isGap, isNumber } from "./numbers.js";

/** A fault in the reader's data, worded for the reader. */
export class DataError extends Error {}

/** @typedef {{line: number, cells: string[]}} Row */
/** @typedef {ReturnType<typeof readTable>} Table */

const DELIMITERS = ["\t", ";", "|", ","]; // on a tie the first wins, so decimal commas stay whole
const SAMPLE = 500;
const SUMMARY = /^(grand |sub-?)?(totals?|sum|mean|average)\s*:?$/i;

/** @param {string} cell */
const isText = (cell) => !isGap(cell) && !isNumber(cell);

/** @param {string} text @param {string} delimiter */
function parse(text, delimiter, preview = 0) {
  const { data, errors } = Papa.parse(text, { delimiter, preview, newline: "\n" });
  const rows = /** @type {string[][]} */ (data).map((cells, i) => ({
    line: i + 1,
    cells: cells.map((cell) => cell.trim().replace(/^"(.*)"$/s, "$1")),
  }));
  return { rows, errors };
}

/** The delimiter that leaves the fewest digits stranded in cells that are not numbers.
 * @param {string} text */
function findDelimiter(text) {
  const scores = DELIMITERS.map((delimiter) => {
    const { rows } = parse(text, delimiter, SAMPLE);
    const cells = rows.flatMap(({ cells }) => (cells.length > 1 ? cells : []));
    return sum(cells.filter(isNumber).map((cell) => cell.replace(/\D/g, "").length));
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))];
}

/** The columns in which numbers outnumber words. @param {Row[]} rows */
function numericColumns(rows) {
  /** @type {number[]} */
  const balance = [];
  const stride = Math.ceil(rows.length / SAMPLE);
  for (const { cells } of rows.filter((_, i) => i % stride === 0)) {
    cells.forEach(
      (cell, j) => (balance[j] = (balance[j] ?? 0) + Number(isNumber(cell)) - Number(isText(cell))),
    );
  }
  return balance.flatMap((surplus, j) => (surplus > 0 ? [j] : []));
}

/**
 * @param {string} text
 * @param {boolean} [named] Whether the first row holds names, if the reader has said.
 */
export function readTable(text, named) {
  if (/[\0\ufffd]/.test(text)) {
    throw new DataError(
      "This is not a UTF-8 text file. Save it as “CSV UTF-8”, or copy the cells and paste them.",
    );
  }
  text = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const delimiter = findDelimiter(text);
  const { rows: everything, errors } = parse(text, delimiter);
  const broken = errors.find(({ code }) => code === "MissingQuotes");
  if (broken)
    throw new DataError(`A quotation mark in row ${(broken.row ?? 0) + 1} is never closed.`);
  const filled = everything.filter(({ cells }) => cells.some(Boolean));

  /** @type {(row: Row, columns: number[], test: (cell: string) => boolean) => number} */
  const count = ({ cells }, columns, test) => columns.filter((j) => test(cells[j] ?? "")).length;
  const everyColumn = (/** @type {Row} */ row) => [...row.cells.keys()];
  const opening = filled.findIndex((row) => count(row, everyColumn(row), isNumber) >= 2);
  const numeric = numericColumns(filled.slice(opening));
  if (opening < 0 || numeric.length < 2) {
    throw new DataError(
      "Two columns of numbers are needed, separated by tabs, commas or semicolons.",
    );
  }

  // The header is the wordiest row above the first that is plainly data, or the last of equals.
  const isData = (/** @type {Row} */ row) =>
    count(row, numeric, isNumber) > Math.max(1, count(row, numeric, isText));
  const above = filled.slice(0, Math.max(filled.findIndex(isData), 0));
  const words = above.map((row) => count(row, numeric, isText));
  const most = words.reduce((a, b) => Math.max(a, b), 0);
  const found =
    2 * most > numeric.length ||
    (most > 0 &&
      above.at(-1)?.cells.length === filled[above.length].cells.length &&
      above.at(-1)?.cells.every(Boolean));
  const top = found
    ? words.lastIndexOf(most)
    : filled.findIndex((row) => row.cells.length > 1 && count(row, numeric, isNumber));
  named ??= Boolean(found);
  const header = named ? filled[top].cells : [];
  const rows = filled.slice(top + Number(named));
  const [first, last] = [filled[top].line, filled[filled.length - 1].line];

  // Only at the foot of a table is "Average" a summary and not, say, a rating.
  const isSummary = (/** @type {Row} */ row) => row.cells.some((cell) => SUMMARY.test(cell));
  const foot = rows.findLastIndex((row) => !isSummary(row) && isData(row)) + 1;
  const summaries = rows.slice(0, foot).some(isSummary) ? [] : rows.slice(foot).filter(isSummary);

  const widths = rows
    .slice(0, SAMPLE)
    .map(({ cells }) => cells.length)
    .sort((a, b) => a - b);
  return {
    delimiter,
    named,
    numeric,
    wordy: [...header.keys()].filter((j) => header[j] && !numeric.includes(j)),
    rows,
    summaries,
    /** @param {number} j */
    name: (j) => header[j] || `Column ${j + 1}`,
    width: Math.max(header.length, widths[Math.floor((widths.length - 1) / 2)] ?? 0),
    titleRows: top,
    emptyRows: last - first + 1 - (filled.length - top),
  };
}
