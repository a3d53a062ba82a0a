// The page's one Python worker, which is started by the first run and replaced after a stop.

/** @typedef {import("./worker.js").Report | {stopped: true}} Report */

/** @type {Worker | undefined} */
let worker;
/** Whoever is waiting on the current run. @type {((report: Report) => void) | undefined} */
let listener;

/** @param {Report} report */
function pass(report) {
  listener?.(report);
  if ("broken" in report || "stopped" in report) {
    worker?.terminate();
    worker = listener = undefined;
  } else if ("ok" in report) {
    listener = undefined;
  }
}

export function stop() {
  if (listener) pass({ stopped: true });
}

/** Run a script, after stopping any other. @type {(script: string, listen: (report: Report) => void) => void} */
export function run(script, listen) {
  stop();
  if (!worker) {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => pass(data);
    worker.onerror = (event) => pass({ broken: event.message ?? "its script did not load" });
  }
  listener = listen;
  worker.postMessage(script);
}
