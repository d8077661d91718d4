// The last step from a resolved configuration to its text.
"use strict";

const INTERPOLATION = /^\$\{([^{}]*)\}$/;
// Written by values/render.py for what JavaScript cannot hold: large numbers, and the key __proto__.
const EXACT_NUMBER = /"\$\{(-?\d[\d.E+-]*) \/\* exact \*\/\}"/g;
const EXACT_KEY = JSON.stringify('${"__proto__" /* exact */}');

const bare = (value) => (typeof value === "string" ? value.replace(INTERPOLATION, "$1") : value);
const each = (value) => (value && typeof value === "object" ? [value].flat() : []);
const labelled = (section) => each(section).flatMap(Object.values).flatMap(each);

function unwrap(body, ...keys) {
  for (const key of keys.filter((key) => key in body)) {
    body[key] = Array.isArray(body[key]) ? body[key].map(bare) : bare(body[key]);
  }
}

/** Terraform reads these positions as addresses, not templates. */
function unwrapAddresses(config) {
  const resources = ["resource", "data", "ephemeral"].flatMap((section) => labelled(labelled(config[section])));
  for (const body of resources) {
    unwrap(body, "depends_on", "provider");
    for (const lifecycle of each(body.lifecycle)) unwrap(lifecycle, "replace_triggered_by", "ignore_changes");
  }
  for (const body of [...labelled(config.module), ...labelled(config.output)]) unwrap(body, "depends_on");
  for (const body of [config.import, config.moved, config.removed].flatMap(each)) {
    unwrap(body, "from", "to", "provider");
  }
}

function sorted(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(sorted);
  const result = {};
  for (const key of Object.keys(value).sort()) result[key] = sorted(value[key]);
  return result;
}

function configurationText(config) {
  unwrapAddresses(config);
  const text = JSON.stringify(sorted(config), null, 2);
  return `${text.replace(EXACT_NUMBER, "$1").replaceAll(EXACT_KEY, '"__proto__"')}\n`;
}

module.exports = { configurationText };
