import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", ".cache/", "site/"] },
  js.configs.recommended,
  { files: ["theme/**"], languageOptions: { globals: globals.browser } },
  { files: ["sitekit/**"], languageOptions: { globals: globals.node } },
];
