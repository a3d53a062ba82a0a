import { fixed, percent } from "../format.js";
import {
  byPowerOfR,
  mahalanobis,
  norm,
  outline,
  radius,
  times,
  unwhiten,
  whiten,
} from "../maths.js";
import { slider } from "./controls.js";
import { noise } from "./kit.js";
import { Plane } from "./plane.js";

/** @import { Gaussian, Point } from "../maths.js" */

const NOISE = noise(250);
const REACH = 4.3;

/** The people are z-scores.
 * @type {import("./kit.js").Figure<{r: number, people: Record<string, Point>, amount?: number}>} */
export function whitening({ r, people, amount = 0 }, set) {
  /** @type {Gaussian} */
  const g = { mean: [0, 0], sd: [1, 1], r };
  const shown = (/** @type {Point} */ z) => byPowerOfR(r, -amount / 2, z);
  // Whitened or not, a person must stay in the picture.
  const withinReach = (/** @type {Point} */ z) =>
    times(Math.min(1, REACH / Math.max(...[...z, ...whiten(g, z)].map(Math.abs))), z);
  const plane = new Plane({
    title: "A cloud of people, with a line from its centre to each of two marked ones",
    x: { range: [-5, 5], label: amount ? "first coordinate" : "z-score of height" },
    y: { range: [-4.6, 4.6], label: amount ? "second coordinate" : "z-score of weight" },
    width: 420,
  });
  const marked = Object.entries(people);
  const marks = [
    plane.dots(
      NOISE.map((white) => shown(unwhiten(g, white))),
      "blue small faint",
    ),
    plane.line(outline(g, radius(0.95)).map(shown), "plum"),
    marked.map(([name, z]) => [
      plane.line([[0, 0], shown(z)], "red"),
      plane.dots([shown(z)], "red large"),
      plane.label(shown(z), `${name} ${fixed(norm(shown(z)), 2)}`, "red bold", [
        0,
        shown(z)[1] < 0 ? 26 : -26,
      ]),
    ]),
  ];
  const handles = marked.map(([name, z]) => ({
    label: `The ${name} person: z-scores ${fixed(z[0], 2)} and ${fixed(z[1], 2)}`,
    at: shown(z),
    step: /** @type {Point} */ ([0.25, 0.25]),
    move: (/** @type {Point} */ to) =>
      set({ people: { ...people, [name]: withinReach(byPowerOfR(r, amount / 2, to)) } }),
  }));
  return {
    hint: "Drag either person along the cloud, and then across it. Whiten it until the ruler agrees with Mahalanobis.",
    panels: [plane.view(marks, handles)],
    controls: [
      slider(
        { label: "Whiten", value: amount, shown: percent(amount), range: [0, 1], step: 0.02 },
        (amount) => set({ amount }),
      ),
    ],
    readings: marked.flatMap(([name, z]) => [
      [`Ruler, ${name}`, fixed(norm(shown(z)), 2), "red"],
      [`Mahalanobis, ${name}`, fixed(mahalanobis(g, z), 2), "plum"],
    ]),
  };
}
