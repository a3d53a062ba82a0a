// Bundles the theme into the folder named on the command line.
import { build } from "esbuild";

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
  // Every browser that the theme supports reads WOFF2, so the older formats are left out.
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty", ".py": "text" },
  logLevel: "warning",
});
