// Holds the page to the browsers in package.json. tsconfig.json's `lib` does so for the language's
// own methods.

import css from "@eslint/css";
import compat from "eslint-plugin-compat";

// The plugin misses these.
const laterSignals = {
  selector: "MemberExpression[object.name='AbortSignal'][property.name=/^(any|timeout)$/]",
  message: "Safari 15 lacks it. Use an AbortController.",
};
const reflectedAria = {
  selector: "Identifier[name=/^aria[A-Z]/]",
  message: "Firefox 115 has no ARIA properties. Set the attribute.",
};

// What all browsers had by 2021, and a few later things that those have or can do without.
const baseline = {
  available: 2021,
  allowProperties: [
    ...["accent-color", "appearance", "contain", "outline", "rotate", "scale", "translate"],
    ...["font-variant-emoji", "overscroll-behavior", "scrollbar-color", "scrollbar-width"],
  ],
  allowPropertyValues: {
    "overflow-wrap": ["anywhere"],
    "align-self": ["start", "end"],
    "align-content": ["start"],
  },
  allowSelectors: ["backdrop", "focus-visible"],
  allowUnits: ["dvh"],
};

export default [
  {
    ...compat.configs["flat/recommended"],
    files: ["**/*.js"],
    languageOptions: { ...compat.configs["flat/recommended"].languageOptions, ecmaVersion: 2022 },
    settings: { lintAllEsApis: true, ignoreConditionalChecks: true },
    rules: {
      "compat/compat": "error",
      "no-restricted-syntax": ["error", reflectedAria, laterSignals],
    },
  },
  {
    files: ["**/*.css"],
    language: "css/css",
    plugins: { css },
    rules: { "css/use-baseline": ["error", baseline] },
  },
];
