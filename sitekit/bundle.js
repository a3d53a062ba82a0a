// Bundles the theme into the folder named on the command line.
import { readFile } from "node:fs/promises";
import { build } from "esbuild";

/** Every browser that the theme supports reads WOFF2, so the older formats are left out.
 * @type {import("esbuild").Plugin} */
const onlyWoff2 = {
  name: "only-woff2",
  setup: ({ onLoad }) =>
    onLoad({ filter: /node_modules.*\.css$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(
        /,\s*url\([^)]*\.(woff|ttf)"?\) format\([^)]*\)/g,
        "",
      ),
      loader: "css",
    })),
};

await build({
  // The maths is an entry of its own so that the browser tests can import it.
  entryPoints: [
    "theme/css/site.css",
    "theme/js/site.js",
    "theme/js/maths.js",
    "theme/js/run/worker.js",
  ],
  outdir: process.argv[2],
  entryNames: "[name]",
  assetNames: "fonts/[name]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  loader: { ".woff2": "file", ".py": "text" },
  plugins: [onlyWoff2],
  logLevel: "warning",
});
