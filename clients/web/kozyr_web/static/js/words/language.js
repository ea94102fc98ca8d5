// The chosen language, and the page's own words in it.

import { recall, remember } from "../memory.js";
import { TEXTS } from "./texts.js";

const LANGUAGES = ["en", "ru"];

/** @returns {string} */
export function language() {
  const wanted = [recall("language"), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wanted.find((code) => LANGUAGES.includes(code)) ?? "en";
}

export function switchLanguage() {
  remember("language", language() === "en" ? "ru" : "en");
}

/**
 * One entry of a table of translations.
 * @param {Record<string, readonly string[]>} table
 * @param {string} key
 * @returns {string | undefined}
 */
export function translate(table, key) {
  return table[key]?.[LANGUAGES.indexOf(document.documentElement.lang)];
}

/**
 * @param {keyof typeof TEXTS} key
 * @param {Record<string, string | number>} values
 */
export function t(key, values = {}) {
  return fill(translate(TEXTS, key) ?? key, (name) => String(values[name])).join("");
}

/**
 * A template in pieces, with each `{name}` replaced. What is put in is never read again.
 * @template T
 * @param {string} template
 * @param {(name: string) => T} value
 */
export function fill(template, value) {
  return template.split(/\{(\w+)\}/).map((piece, index) => (index % 2 ? value(piece) : piece));
}
