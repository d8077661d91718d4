// The core that Python chose, and the way back to Python.
"use strict";
const coreName = require("./package.json").core;

let host;

class Host {
  constructor() {
    host = this;
  }
  call() {}
}

module.exports = {
  Host,
  coreName,
  core: require(coreName),
  internal: (file) => require(`${coreName}/lib/${file}`),
  python: (...args) => host.call(...args),
};
