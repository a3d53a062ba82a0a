// Numbers as people write them, with a point or a comma for the decimal mark.

/** @typedef {"." | ","} Mark */

/** @param {string} mark @param {string} groups */
const pattern = (mark, groups) =>
  new RegExp(
    `^[-+]?(?=[${mark}]?\\d)(\\d*|[1-9]\\d{0,2}([${groups}]\\d{2,3})*[${groups}]\\d{3})([${mark}]\\d*)?(e[-+]?\\d+)?%?$`,
    "i",
  );

const PATTERNS = { ".": pattern(".", ", '"), ",": pattern(",", ". '") };
const GAP = /^(|-+|–|—|\.|\?|#?n\/?a|nan|null|none)$/i;

/** @param {string} cell */
export const isGap = (cell) => GAP.test(cell);

/** Without a currency sign, with an ordinary minus, and with an accountant's (1) or 1- as −1.
 * @param {string} cell */
const tidy = (cell) =>
  cell
    .replace(/[\uff00-\uffef]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s*\p{Sc}\s*/u, "")
    .replace(/^[−–]/, "-")
    .replace(/^\((.*)\)$|^(.*\d)-$/, "-$1$2")
    .replace(/\s+%$/, "%")
    .replace(/\s/g, " ")
    .replaceAll("’", "'");

/** NaN if the cell is not a number under this mark. @type {(cell: string, mark: Mark) => number} */
export function toNumber(cell, mark) {
  const text = tidy(cell);
  if (!PATTERNS[mark].test(text)) return NaN;
  const value = parseFloat(text.replace(mark === "." ? /[, ']/g : /[. ']/g, "").replace(",", "."));
  return Number.isFinite(value) ? value / (text.endsWith("%") ? 100 : 1) : NaN;
}

/** @param {string} cell */
export const isNumber = (cell) =>
  !Number.isNaN(toNumber(cell, ".")) || !Number.isNaN(toNumber(cell, ","));

/** The mark that most of these cells can only be read with, if any, and a cell that reads both ways.
 * @param {string[]} cells @returns {{mark?: Mark, doubtful?: string}} */
export function decimalMark(cells) {
  let votes = 0;
  let doubtful;
  for (const cell of cells.filter((cell) => /[.,]/.test(cell))) {
    const [point, comma] = [toNumber(cell, "."), toNumber(cell, ",")].map((x) => !Number.isNaN(x));
    votes += Number(point) - Number(comma);
    if (point && comma) doubtful ??= cell;
  }
  return { mark: votes > 0 ? "." : votes < 0 ? "," : undefined, doubtful };
}
