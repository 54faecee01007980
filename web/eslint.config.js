// Paths start at the repository's root, where `npm run lint` runs ESLint so as to reach the tests.
import js from "@eslint/js";
import globals from "globals";

const message = "Names and values come from scripts and files, and must stay text.";
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message,
}));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-eval": "error" } },
  {
    files: ["web/src/**/*.{js,jsx}"],
    languageOptions: { globals: globals.browser, parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: {
      "no-restricted-properties": ["error", ...markup],
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message },
      ],
      // ESLint does not count a tag as a use of its component.
      "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z][a-z]" }],
    },
  },
  { files: ["web/tools/**"], languageOptions: { globals: globals.node } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
