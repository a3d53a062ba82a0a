// What the page shows of two columns. lit-html writes every name and cell as text, never as markup.
import { extent } from "d3-array";
import { html } from "lit-html";
import { readout } from "../explore/controls.js";
import { Plane } from "../explore/plane.js";
import { fixed, significant } from "../format.js";
import {
  covarianceMatrix,
  fit,
  isSingular,
  mahalanobis,
  outline,
  radius,
  spearman,
  zip,
} from "../maths.js";

/** @import { Point } from "../maths.js" */

const FARTHEST = 5;

/** Cut in the middle, since long names often differ only at the end. @param {string} name */
const short = (name) => (name.length > 20 ? `${name.slice(0, 10)}…${name.slice(-9)}` : name);

/** An axis with a little room at each end, and ticks that can be told apart.
 * @param {number[]} values @param {string} name */
function axis(values, name) {
  const [low, high] = /** @type {Point} */ (extent(values));
  const margin = (high - low) / 20;
  const digits = Math.min(17, 3 + Math.ceil(Math.log10(Math.max(-low, high) / (high - low))));
  const format = (/** @type {number} */ value) => significant(value, Math.max(digits, 3));
  return {
    range: /** @type {Point} */ ([low - margin, high + margin]),
    label: name,
    format,
  };
}

/** @type {(caption: string, header: string[], rows: string[][]) => unknown} */
const table = (caption, header, rows) =>
  html`<h2>${caption}</h2>
    <div class="scrolls" role="group" aria-label=${caption} tabindex="0">
      <table class="plain">
        <thead>
          <tr>
            ${header.map((name) => html`<th scope="col">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (cells) =>
              html`<tr>
                ${cells.map((cell) => html`<td>${cell}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>`;

/** @param {import("./pair.js").Pair} pair */
export function report({ x, y, rows, names: fullNames, columns, labels }) {
  const names = fullNames.map(short);
  const g = fit(x, y);
  const points = zip(x, y);
  const flat = isSingular(g);
  const ring = flat ? [] : outline(g, radius(0.95));
  const distances = flat ? [] : points.map((point) => mahalanobis(g, point));
  const farthest = [...distances.keys()]
    .sort((i, j) => distances[j] - distances[i])
    .slice(0, FARTHEST);

  const [across, up] = names.map((name, k) =>
    axis(
      [...points, ...ring].map((point) => point[k]),
      name,
    ),
  );
  const plane = new Plane({
    title: `${fullNames[1]} against ${fullNames[0]}`,
    x: across,
    y: up,
    width: 440,
    height: 280,
  });
  const marks = [
    plane.dots(points, x.length > 300 ? "blue small faint" : "blue"),
    flat ? "" : plane.line(ring, "plum"),
    plane.dots(
      farthest.map((i) => points[i]),
      "red large",
    ),
    farthest.map((i, place) => plane.text(points[i], String(place + 1), "paper small bold")),
  ];
  const sigma = covarianceMatrix(g).map((row, k) => [
    names[k],
    ...row.map((value) => significant(value)),
  ]);
  const fits = g.sd.every((sd) => sd > 1e-150 && sd < 1e150);
  const listed = farthest.map((i, place) => [
    String(place + 1),
    rows[i].cells[labels]
      ? `${rows[i].line} (${short(rows[i].cells[labels])})`
      : String(rows[i].line),
    fixed(distances[i], 2),
    ...columns.map((j) => rows[i].cells[j]),
  ]);
  return html`<div class="panels">${plane.view(marks)}</div>
    ${readout([
      ["Rows used", fixed(x.length)],
      ["Pearson’s r", fixed(g.r, 3), "blue"],
      ["Spearman", fixed(spearman(x, y), 3), "orange"],
    ])}
    ${
      fits
        ? table("Covariance matrix", ["Σ", ...names], sigma)
        : html`<p>
            The covariances are too large or too small to write down. Change the units to see them.
          </p>`
    }
    ${
      flat
        ? html`<p>
            The points lie on a line, so Σ is singular. There is no ellipse, and no distance.
          </p>`
        : table("Rows farthest from the fit", ["Mark", "Row", "Distance d", ...names], listed)
    }`;
}
