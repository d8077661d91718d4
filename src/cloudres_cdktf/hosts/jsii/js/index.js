"use strict";
const { Host, pack, unpack } = require("./link");
const { forward, shells } = require("./shells");

const operations = { forward, ...require("./tokens").operations, ...require("./tree").operations };

class Bridge {
  static call(operation, ...packed) {
    return pack(operations[operation](...unpack(packed)));
  }
}

module.exports = { Bridge, Host, ...shells };
