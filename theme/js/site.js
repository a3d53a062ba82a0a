// Every page loads this. The rest is fetched only by the pages, or the clicks, that need it.
import { mendAccessibility } from "./accessibility.js";

/** @param {string} selector */
const all = (selector) =>
  /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector));

mendAccessibility();
for (const button of all("[data-run]")) {
  button.addEventListener("click", async () => (await import("./run/editor.js")).open(button));
}
for (const figure of all("[data-explore]")) (await import("./explore/index.js")).explore(figure);
for (const host of all("[data-own-data]")) (await import("./own-data/page.js")).mount(host);
