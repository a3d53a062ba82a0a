import { fixed, significant } from "../format.js";
import { covariance, deviations, mean, sum, zip } from "../maths.js";
import { toggle } from "./controls.js";
import { student, studentHandles } from "./kit.js";
import { Plane } from "./plane.js";

/** @type {import("./kit.js").Figure<{x: number[], y: number[], minutes?: boolean}>} */
export function rectangles({ x, y, minutes = false }, set) {
  const unit = minutes ? 60 : 1;
  const time = x.map((hours) => hours * unit);
  const products = zip(deviations(time), deviations(y)).map(([dx, dy]) => dx * dy);
  const [mx, my] = [mean(x), mean(y)];
  const plane = new Plane({
    title: "The students, each with a rectangle that reaches to the cross of the two means",
    x: { range: [0, 6], label: minutes ? "minutes" : "hours", format: (h) => fixed(h * unit) },
    y: { range: [1, 6], label: "score" },
    width: 400,
  });
  const points = zip(x, y);
  const colours = products.map((product) => (product < 0 ? "orange" : "blue"));
  const isRoomy = (/** @type {number} */ i) =>
    Math.abs(x[i] - mx) > 0.8 && Math.abs(y[i] - my) > 0.5;
  const marks = [
    plane.line(
      [
        [mx, 1],
        [mx, 6],
      ],
      "grey thin dashed",
    ),
    plane.line(
      [
        [0, my],
        [6, my],
      ],
      "grey thin dashed",
    ),
    points.map((point, i) => (products[i] ? plane.box([mx, my], point, colours[i]) : "")),
    points.map(([px, py], i) => {
      const area = `${products[i] > 0 ? "+" : ""}${significant(products[i], 3)}`;
      return isRoomy(i)
        ? plane.text([(px + mx) / 2, (py + my) / 2], area, `${colours[i]} bold`)
        : "";
    }),
    plane.dots(points, "large"),
    points.map((point, i) =>
      plane.label(point, student(i), "", [point[0] < mx ? -20 : 20, point[1] < my ? 20 : -20]),
    ),
  ];
  return {
    hint: "Drag a student. Can you make the covariance negative by moving only one?",
    panels: [plane.view(marks, studentHandles(x, y, set))],
    controls: [toggle("Count in minutes", minutes, (minutes) => set({ minutes }))],
    readings: [
      ["Positive area", fixed(sum(products.filter((area) => area > 0)), 2), "blue"],
      ["Negative area", fixed(sum(products.filter((area) => area < 0)), 2), "orange"],
      ["Covariance", fixed(covariance(time, y), 2)],
    ],
  };
}
