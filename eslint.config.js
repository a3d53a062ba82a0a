import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", ".cache/", "site/"] },
  js.configs.recommended,
  { files: ["theme/**"], languageOptions: { globals: globals.browser } },
  {
    files: ["theme/templates/**"],
    languageOptions: { globals: { __md_get: "readonly", __md_set: "readonly" } },
  },
  { files: ["sitekit/**"], languageOptions: { globals: globals.node } },
];
