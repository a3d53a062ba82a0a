// From pasted or dropped text to rows of cells.
import Papa from "papaparse";
import { sum } from "../maths.js";
import { isNumber } from "./numbers.js";

/** A fault in the reader's data, worded for the reader. */
export class DataError extends Error {}

/** @typedef {{line: number, cells: string[]}} Row */

const DELIMITERS = ["\t", ";", "|", ","]; // on a tie the first wins, so decimal commas stay whole

/** @param {string} text @param {Papa.ParseConfig} options */
function parse(text, options) {
  const { data, errors } = Papa.parse(text, { newline: "\n", ...options });
  const rows = /** @type {string[][]} */ (data).map((cells, i) => ({
    line: i + 1,
    cells: cells.map((cell) => cell.trim().replace(/^"(.*)"$/s, "$1")),
  }));
  return { rows, errors };
}

/** The delimiter that puts the most digits into cells that are numbers, if any does.
 * @param {string} text */
function findDelimiter(text) {
  const scores = DELIMITERS.map((delimiter) => {
    const { rows } = parse(text, { delimiter, preview: 500 });
    const cells = rows.flatMap(({ cells }) => (cells.length > 1 ? cells : []));
    return sum(cells.filter(isNumber).map((cell) => cell.replace(/\D/g, "").length));
  });
  return Math.max(...scores)
    ? DELIMITERS[scores.indexOf(Math.max(...scores))]
    : DELIMITERS.find((delimiter) => text.includes(delimiter));
}

/** The rows that are not empty, each with its place in the file. @param {string} text */
export function readCells(text) {
  if (/[\0\ufffd]/.test(text)) {
    throw new DataError(
      "This is not a UTF-8 text file. Save it as “CSV UTF-8”, or copy the cells and paste them.",
    );
  }
  text = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const found = findDelimiter(text);
  if (!found) text = text.replace(/^ +/gm, "").replace(/ +/g, "\t"); // lined up with spaces
  const delimiter = found ?? "\t";
  let { rows, errors } = parse(text, { delimiter });
  if (errors.length) {
    // A spreadsheet leaves a quotation mark as it is when it copies cells, so there it is only text.
    if (delimiter !== "\t") {
      throw new DataError(
        `A quotation mark in row ${(errors[0].row ?? 0) + 1} is out of place or never closed.`,
      );
    }
    ({ rows } = parse(text, { delimiter, fastMode: true }));
  }
  return { delimiter, rows: rows.filter(({ cells }) => cells.some(Boolean)) };
}
