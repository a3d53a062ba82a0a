// The page for a reader's own table: where it comes in, and the choices to be made about it.
import { html, render } from "lit-html";
import Papa from "papaparse";
import { choice, inputOf, toggle } from "../explore/controls.js";
import { DataError } from "./cells.js";
import { likelyColumns, MarkError, objection, readPair } from "./pair.js";
import { report } from "./report.js";
import { readTable } from "./table.js";

/** @import { Pair } from "./pair.js" */
/** @import { Table } from "./table.js" */
/** @typedef {{text: string, named?: boolean, table?: Table, columns?: number[], mark?: number}} State */

const MOST_SHOWN = 100_000; // characters; a text box holding more makes the page crawl
const MARKS = /** @type {const} */ ([undefined, ".", ","]);

/** @param {Pair} pair */
function save({ rows, names }) {
  const data = rows.map(({ line, values }) => [line, ...values]);
  const csv = Papa.unparse({ fields: ["row", ...names], data }, { escapeFormulae: true });
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "columns.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** What was left out or assumed, in sentences. @param {Table} table @param {Pair} pair */
function account({ named, wordy, name }, { leftOut, guesses }) {
  const unoffered = wordy.slice(0, 10).map((j) => `“${name(j)}”`);
  return [
    leftOut.length ? `Left out: ${leftOut.join("; ")}.` : "No row was left out.",
    named ? "" : "The first row is counted as data. If it holds names, tick the box.",
    ...guesses,
    wordy.length ? `These columns are not numbers: ${unoffered.join(", ")}.` : "",
  ].join(" ");
}

/** @param {HTMLElement} host Its `data-own-data` is the limit, in megabytes. */
export function mount(host) {
  const limit = Number(host.dataset.ownData);
  const box = /** @type {HTMLTextAreaElement} */ (host.querySelector("textarea"));
  const results = host.appendChild(document.createElement("div"));
  const alert = (/** @type {string} */ message) => html`<p role="alert" class="red">${message}</p>`;

  /** @type {State} */
  let latest;

  /** @param {State} state */
  function show(state) {
    latest = state;
    /** @type {unknown[]} */
    const controls = [];
    const parts = [html`<div class="controls">${controls}</div>`];
    const askForMark = () =>
      controls.push(
        choice("Decimal mark", ["Not sure", "Point", "Comma"], state.mark ?? 0, (mark) =>
          show({ ...state, mark }),
        ),
      );
    try {
      const table = (state.table ??= readTable(state.text, state.named));
      const { numeric } = table;
      const columns = state.columns?.every((j) => numeric.includes(j))
        ? state.columns
        : likelyColumns(table);
      controls.push(
        ["Across", "Up"].map((label, k) =>
          choice(label, numeric.map(table.name), numeric.indexOf(columns[k]), (i) =>
            show({ ...state, columns: columns.with(k, numeric[i]) }),
          ),
        ),
        toggle("The first row holds names", table.named, (named) =>
          show({ ...state, named, table: undefined }),
        ),
      );
      const pair = readPair(table, columns, MARKS[state.mark ?? 0]);
      if (state.mark || pair.guesses.length) askForMark();
      parts.push(html`<p role="status">${account(table, pair)}</p>`);
      const problem = objection(pair);
      if (problem) throw new DataError(problem);
      parts.push(
        report(pair),
        html`<p>
          <button type="button" class="action" @click=${() => save(pair)}>Save columns.csv</button>
        </p>`,
      );
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      if (error instanceof MarkError) askForMark();
      parts.push(alert(error.message));
    }
    render(state.text.trim() ? parts : "", results);
  }

  /** @param {number} size */
  function admits(size) {
    if (size > limit * 1e6)
      render(alert(`That is over ${limit} MB, the most that this page takes.`), results);
    return size <= limit * 1e6;
  }

  /** @param {string} text */
  function load(text) {
    box.value = text.length > MOST_SHOWN ? "" : text;
    box.placeholder =
      text.length > MOST_SHOWN ? "Your table is loaded, and too long to show here." : "";
    show({ text });
  }

  /** @param {File | undefined} file */
  function read(file) {
    if (!file || !admits(file.size)) return;
    const reader = new FileReader();
    reader.onload = () =>
      reader.result ? load(String(reader.result)) : render(alert("That file is empty."), results);
    reader.onerror = () => render(alert(`“${file.name}” could not be read.`), results);
    reader.readAsText(file);
  }

  let untouched = true;
  box.addEventListener("input", () => {
    untouched = false;
    // An edit keeps the reader's choices, and emptying the box starts afresh.
    const choices = box.value ? latest : {};
    if (admits(box.value.length)) show({ ...choices, text: box.value, table: undefined });
  });
  box.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    // A pasted table replaces the example. Smaller edits go where the cursor is.
    if (text.length <= MOST_SHOWN && !(untouched && text.trim().includes("\n"))) return;
    event.preventDefault();
    if (admits(text.length)) load(text);
  });
  host.querySelector("[type=file]")?.addEventListener("change", (event) => {
    read(inputOf(event).files?.[0]);
    inputOf(event).value = ""; // so that the same file, once mended, can be chosen again
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    read(event.dataTransfer.files[0]);
  });
  show({ text: box.value });
}
