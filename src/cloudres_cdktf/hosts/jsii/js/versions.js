// The oldest Terraform that understands each stack.
"use strict";
const { core } = require("./link");

const minimums = new WeakMap();

function requireVersion(construct, version) {
  const stack = core.TerraformStack.of(construct);
  const current = minimums.get(stack);
  if (!current || version.localeCompare(current, "en", { numeric: true }) > 0) minimums.set(stack, version);
}

function writeRequiredVersion(stack, config) {
  if (!minimums.has(stack)) return;
  const terraform = (config.terraform ??= {});
  const own = `>= ${minimums.get(stack)}`;
  const given = terraform.required_version;
  if (!given) terraform.required_version = own;
  else if (!given.split(",").some((part) => part.trim() === own)) terraform.required_version = `${given}, ${own}`;
}

module.exports = { requireVersion, writeRequiredVersion };
