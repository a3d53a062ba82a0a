// A live figure is a function from its state to what it shows. This file runs one.
import { randomLcg, randomNormal } from "d3-random";
import { html, render } from "lit-html";
import { fixed } from "../format.js";
import { zip } from "../maths.js";
import { readout } from "./controls.js";

/** @import { Point } from "../maths.js" */
/** @import { Reading } from "./controls.js" */
/** @import { Handle } from "./plane.js" */

/**
 * The first state is the `data-start` of the page's figure, so it holds the chapter's numbers.
 * @template State
 * @typedef {(state: State, set: (change: Partial<State>) => void) => {
 *   hint: string, panels: unknown[], controls: unknown[], readings: Reading[]
 * }} Figure
 */

/** @template State @param {HTMLElement} element @param {Figure<State>} figure */
export function mount(element, figure) {
  const start = JSON.parse(element.dataset.start ?? "");
  const host = Object.assign(document.createElement("div"), { className: "live" });

  /** @param {State} state */
  function show(state) {
    const { hint, panels, controls, readings } = figure(state, (change) =>
      show({ ...state, ...change }),
    );
    render(
      html`<p class="hint">${hint}</p>
        <div class="panels">${panels}</div>
        ${readout(readings)}
        <div class="controls">
          ${controls}<button type="button" class="action" @click=${() => show(start)}>Reset</button>
        </div>`,
      host,
    );
  }
  show(start);
  element.prepend(host);
}

/** @type {(value: number, step: number) => number} */
export const snap = (value, step) => Math.round(value / step) / (1 / step);

/** @param {number} i */
export const student = (i) => "ABCDE"[i];

/** @type {(x: number[], y: number[], set: (to: {x: number[], y: number[]}) => void) => Handle[]} */
export const studentHandles = (x, y, set) =>
  zip(x, y).map((at, i) => ({
    label: `Student ${student(i)}: ${fixed(at[0], 1)} hours, score ${fixed(at[1], 1)}`,
    at,
    step: [0.5, 0.5],
    move: ([h, s]) => set({ x: x.with(i, snap(h, 0.1)), y: y.with(i, snap(s, 0.1)) }),
  }));

/** The same standard Gaussian points on every visit. @type {(count: number) => Point[]} */
export function noise(count) {
  const draw = randomNormal.source(randomLcg(1))();
  return Array.from({ length: count }, () => [draw(), draw()]);
}
