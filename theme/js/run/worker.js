// Python, off the page's thread so that it can be stopped. Each message is a script to run.
import prompt from "./prompt.py";

/** @typedef {{loaded: number} | {started: true} | {text: string} | {ok: boolean} | {broken: string}} Report */

const MOST_CHARACTERS = 20_000;
const FOLDER = new URL("python/", import.meta.url).href;

/** @param {Report} message */
const report = (message) => postMessage(message);

/** Count the bytes of all that is fetched from now on, Pyodide's own requests included.
 * @param {number} total */
function reportProgress(total) {
  const plainFetch = fetch;
  let loaded = 0;
  globalThis.fetch = async (...request) => {
    // Pyodide waits for ever on a download that fails, so each failure is reported from here.
    const response = await plainFetch(...request).catch(() => undefined);
    if (!response?.ok) {
      report({ broken: "a download failed" });
      return new Promise(() => {}); // the page now ends this worker
    }
    const counter = new TransformStream({
      transform(chunk, stream) {
        report({ loaded: (loaded += chunk.length) / total });
        stream.enqueue(chunk);
      },
    });
    response.body?.pipeTo(counter.writable).catch(() => report({ broken: "a download broke off" }));
    return new Response(counter.readable, response);
  };
}

async function load() {
  /** @type {{wheels: string[], bytes: number}} */
  const { wheels, bytes } = await (await fetch(`${FOLDER}manifest.json`)).json();
  reportProgress(bytes);
  /** @type {typeof import("pyodide")} */
  const { loadPyodide } = await import(`${FOLDER}pyodide.mjs`);
  const [python, ...archives] = await Promise.all([
    loadPyodide({ indexURL: FOLDER }),
    ...wheels.map(async (name) => (await fetch(FOLDER + name)).arrayBuffer()),
  ]);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) python.unpackArchive(archive, "wheel", { extractDir });
  python.runPython(`${prompt}\nimport covguide`);
  return python;
}

const loading = load();

onmessage = async ({ data: script }) => {
  try {
    const python = await loading;
    const decoder = new TextDecoder();
    let room = MOST_CHARACTERS;
    /** @param {Uint8Array} bytes */
    const write = (bytes) => {
      if (room > 0) {
        const text = decoder.decode(bytes, { stream: true }).slice(0, room);
        room -= text.length;
        report({ text: room > 0 ? text : `${text}\n[The rest of the output is not shown.]\n` });
      }
      return bytes.length;
    };
    python.setStdout({ write });
    python.setStderr({ write });
    report({ started: true });
    const ok = python.globals.get("run")(script);
    python.runPython("import sys; sys.stdout.flush()");
    report({ ok });
  } catch (error) {
    report({ broken: String(error) });
  }
};
