import js from "@eslint/js";
import { importX } from "eslint-plugin-import-x";
import globals from "globals";

export default [
  js.configs.recommended,
  importX.flatConfigs.errors,
  {
    languageOptions: { ecmaVersion: "latest", globals: globals.browser },
    rules: { "import-x/no-cycle": "error" },
  },
];
