"use strict";
const elements = require("./elements");
const { Host } = require("./link");
const synthesis = require("./synthesis");
const tokens = require("./tokens");

const operations = { ...elements.operations, ...synthesis.operations, ...tokens.operations };

class Bridge {
  static call(operation, ...args) {
    return operations[operation](...args);
  }
}

module.exports = { Bridge, Host, Iterator: tokens.Iterator, ...elements.classes };
