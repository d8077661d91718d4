// The core that Python chose, and the way to Python. wire.py describes how values cross.
"use strict";
const settings = require("./package.json");

const core = require(settings.core);
const MARK = "\0";

let host;

class Host {
  constructor() {
    host = this;
  }
  call() {}
}

/** An object that crosses as itself, where its content or its token would. */
class Whole {
  constructor(object) {
    this.object = object;
  }
}

function pack(value) {
  const objects = [];
  const packed = (item) => {
    if (item === undefined) return { [MARK]: null };
    if (item === null || typeof item !== "object") return item;
    if (Array.isArray(item)) return item.map(packed);
    if (core.Tokenization.isResolvable(item)) return core.Token.asString(item);
    if (item.constructor !== Object) return { [MARK]: objects.push(item instanceof Whole ? item.object : item) - 1 };
    const entries = Object.entries(item).filter(([, inner]) => inner !== undefined);
    return Object.fromEntries(entries.map(([key, inner]) => [key, packed(inner)]));
  };
  return [JSON.stringify(packed(value))].concat(objects);
}

function unpack([text, ...objects]) {
  const revive = (_, item) => (item !== null && typeof item === "object" && MARK in item ? objects[item[MARK]] : item);
  return JSON.parse(text, text.includes("\\u0000") ? revive : undefined);
}

const python = (operation, ...args) => unpack(host.call(operation, ...pack(args)));

module.exports = { Host, Whole, core, pack, python, settings, unpack };
