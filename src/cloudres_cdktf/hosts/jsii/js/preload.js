"use strict";
// Runs before the core. Half of cdktf's loading time goes to a zip library that only its own assets call.
const Module = require("node:module");

const load = Module.prototype.require;
const CALLER = /[\\/]cdktf[\\/]lib[\\/]private[\\/]fs\.js$/;

Module.prototype.require = function (name) {
  if (name === "archiver" && CALLER.test(this.filename)) {
    return (...args) => load.call(this, name)(...args);
  }
  return load.call(this, name);
};
