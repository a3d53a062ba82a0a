import { arrows } from "./arrows.js";
import { coverage } from "./coverage.js";
import { mount } from "./kit.js";
import { mix } from "./mix.js";
import { valuesAndRanks } from "./ranks.js";
import { rectangles } from "./rectangles.js";
import { turning } from "./turning.js";
import { whitening } from "./whitening.js";
import { slidingWindow } from "./window.js";

/** By the name in `data-explore`. @type {Record<string, import("./kit.js").Figure<any>>} */
const FIGURES = {
  rectangles,
  arrows,
  turning,
  ranks: valuesAndRanks,
  window: slidingWindow,
  mix,
  coverage,
  whitening,
};

/** @param {HTMLElement} element */
export function explore(element) {
  mount(element, FIGURES[element.dataset.explore ?? ""]);
}
