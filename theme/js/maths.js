// The two-column maths of the live figures and of the page for readers' own data.
// It is the only twin of the Python package, and a browser test holds it to that.
// A result that does not exist, such as the correlation of a constant column, is NaN.

/** @typedef {[number, number]} Point */
/** @typedef {{mean: Point, sd: Point, r: number}} Gaussian */

/** @param {number[]} x */
export const sum = (x) => x.reduce((total, value) => total + value, 0);

/** @type {(u: number[], v: number[]) => number} */
export const dot = (u, v) => sum(u.map((value, i) => value * v[i]));

/** @type {(x: number[], y: number[]) => Point[]} */
export const zip = (x, y) => x.map((value, i) => [value, y[i]]);

/** Taking the first value off first keeps the digits of a column that is far from zero.
 * @param {number[]} x */
export const mean = (x) => x[0] + sum(x.map((value) => value - x[0])) / x.length;

/** @param {number[]} x */
export function deviations(x) {
  const shifted = x.map((value) => value - x[0]);
  const centre = mean(shifted);
  return shifted.map((value) => value - centre);
}

/** A vector's length, without squaring anything very large or very small.
 * @param {number[]} u */
export function norm(u) {
  const size = u.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return size && size * Math.sqrt(sum(u.map((value) => (value / size) ** 2)));
}

/** @type {(u: number[], v: number[]) => number} */
export function cosine(u, v) {
  const [a, b] = [norm(u), norm(v)];
  return Math.max(-1, Math.min(1, sum(u.map((value, i) => (value / a) * (v[i] / b)))));
}

/** In degrees. @type {(u: number[], v: number[]) => number} */
export const angle = (u, v) => (Math.acos(cosine(u, v)) * 180) / Math.PI;

/** @type {(x: number[], y: number[]) => number} */
export const covariance = (x, y) => dot(deviations(x), deviations(y)) / (x.length - 1);

/** @type {(x: number[], y: number[]) => number} */
export const pearson = (x, y) => cosine(deviations(x), deviations(y));

/** Ties share the mean of their places. @param {number[]} x */
export function ranks(x) {
  const order = x.map((_, i) => i).sort((i, j) => x[i] - x[j]);
  const result = x.map(() => 0);
  for (let first = 0, end = 0; first < x.length; first = end) {
    while (end < x.length && x[order[end]] === x[order[first]]) end++;
    for (let place = first; place < end; place++) result[order[place]] = (first + 1 + end) / 2;
  }
  return result;
}

/** @type {(x: number[], y: number[]) => number} */
export const spearman = (x, y) => pearson(ranks(x), ranks(y));

/** A rate over all groups, from each group's rate and size.
 * @type {(rates: number[], sizes: number[]) => number} */
export const pooled = (rates, sizes) => dot(rates, sizes) / sum(sizes);

/** @type {(x: number[], y: number[]) => Gaussian} */
export function fit(x, y) {
  const [sx, sy] = [x, y].map((column) => norm(deviations(column)) / Math.sqrt(x.length - 1));
  return { mean: [mean(x), mean(y)], sd: [sx, sy], r: pearson(x, y) };
}

/** @type {(g: Gaussian) => [Point, Point]} */
export const covarianceMatrix = ({ sd: [sx, sy], r }) => [
  [sx * sx, r * sx * sy],
  [r * sx * sy, sy * sy],
];

/** The unit vector at an angle in degrees. @type {(degrees: number) => Point} */
export const direction = (degrees) => [
  Math.cos((degrees * Math.PI) / 180),
  Math.sin((degrees * Math.PI) / 180),
];

/** vᵀΣv, for a unit vector. @type {(g: Gaussian, v: Point) => number} */
export const directionalVariance = (g, v) =>
  dot(
    v,
    covarianceMatrix(g).map((row) => dot(row, v)),
  );

/** The eigenvalues of Σ, largest first, and the angle of the long axis in degrees.
 * @param {Gaussian} g */
export function principalAxes(g) {
  const [[xx, xy], [, yy]] = covarianceMatrix(g);
  const most = (xx + yy) / 2 + Math.hypot((xx - yy) / 2, xy);
  const least = (xx * yy * (1 - g.r ** 2)) / most;
  return { variances: [most, least], angle: (Math.atan2(xy, (xx - yy) / 2) * 90) / Math.PI };
}

/** Multiply by a power of the correlation matrix, whose axes are always the two diagonals.
 * @type {(r: number, power: number, z: Point) => Point} */
export function byPowerOfR(r, power, [a, b]) {
  const along = ((a + b) / 2) * (1 + r) ** power;
  const across = ((a - b) / 2) * (1 - r) ** power;
  return [along + across, along - across];
}

/** @type {(g: Gaussian, point: Point) => Point} */
export const whiten = ({ mean, sd, r }, [x, y]) =>
  byPowerOfR(r, -0.5, [(x - mean[0]) / sd[0], (y - mean[1]) / sd[1]]);

/** `whiten` run backwards, which turns standard noise into a sample.
 * @type {(g: Gaussian, white: Point) => Point} */
export function unwhiten({ mean, sd, r }, white) {
  const [a, b] = byPowerOfR(r, 0.5, white);
  return [mean[0] + sd[0] * a, mean[1] + sd[1] * b];
}

/** @type {(g: Gaussian, point: Point) => number} */
export const mahalanobis = (g, point) => Math.hypot(...whiten(g, point));

/** Whether Σ is too near to singular for a distance. @param {Gaussian} g */
export const isSingular = ({ r }) => !(1 - Math.abs(r) > 1e-10 * (1 + Math.abs(r)));

/** The distance within which a given share of a Gaussian lies. @param {number} coverage */
export const radius = (coverage) => Math.sqrt(-2 * Math.log1p(-coverage));

/** Points round the ellipse at distance d. @type {(g: Gaussian, d: number) => Point[]} */
export const outline = (g, d) =>
  Array.from({ length: 121 }, (_, step) => unwhiten(g, times(d, direction(3 * step))));

/** @type {(factor: number, point: Point) => Point} */
export const times = (factor, [x, y]) => [factor * x, factor * y];
