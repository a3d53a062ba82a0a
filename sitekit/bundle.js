// Bundles the theme into the folder named on the command line.
import { build } from "esbuild";

await build({
  entryPoints: ["theme/css/site.css", "theme/js/site.js"],
  outdir: process.argv[2],
  entryNames: "[name]",
  assetNames: "fonts/[name]",
  bundle: true,
  minify: true,
  format: "esm",
  // Every browser that the theme supports reads WOFF2, so the older formats are left out.
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
  logLevel: "warning",
});
