// The building pages and the shared modules must work on iOS 15 and Chrome 100. This checks nothing else.
import css from "@eslint/css";
import compat from "eslint-plugin-compat";
import esX from "eslint-plugin-es-x";

/** An older browser ignores them, and only looks a little plainer. */
const HARMLESS = {
  allowProperties: ["accent-color", "color-scheme", "overflow-wrap", "outline"],
  allowPropertyValues: { "font-family": ["ui-monospace"], "align-content": ["start"] },
  allowSelectors: ["focus-visible"],
};

/** The big screen offers no full screen where these are missing. */
const ASKED_FOR_FIRST = ["document.fullscreenEnabled", "document.fullscreenElement"];

/** Both browsers have all of ES2021, and these parts of ES2022. */
const THEY_HAVE = ["class-fields", "class-instance-fields", "class-private-fields", "class-private-methods", "class-static-fields"];
/** Without types, an array's method would be taken for an iterator's, and a plain property for a buffer's. */
const isAmbiguous = (rule) => /iterator-prototype|arraybuffer-prototype|disposablestack|temporal/.test(rule);

const newer = Object.keys({ ...esX.configs["flat/restrict-to-es2021"].rules })
  .filter((rule) => !isAmbiguous(rule) && !THEY_HAVE.includes(rule.replace("es-x/no-", "")));

export default [
  {
    files: ["**/*.js"],
    plugins: { "es-x": esX, compat },
    settings: { "es-x": { aggressive: true }, browsers: ["ios_saf 15.0", "chrome 100"], polyfills: ASKED_FOR_FIRST },
    rules: {
      ...Object.fromEntries([...newer, "es-x/no-regexp-lookbehind-assertions"].map((rule) => [rule, "error"])),
      "compat/compat": "error",
      // The plugin cannot tell whose property these are.
      "no-restricted-properties": ["error", { property: "throwIfAborted" }, { property: "requestSubmit" }],
    },
  },
  {
    files: ["**/*.css"],
    plugins: { css },
    language: "css/css",
    rules: {
      "css/use-baseline": ["error", { available: 2021, ...HARMLESS }],
      // That rule does not look inside a custom property.
      "no-restricted-syntax": ["error", "Raw[value=/light-dark|color-mix|[0-9](cq[wh]|dvh)/]"],
    },
  },
];
