// The Node halves of Python's objects: true instances of the core's classes, whose members are Python's.
"use strict";
const { Construct } = require("constructs");
const { core, python, settings } = require("./link");

const SYNTHESIS = Symbol.for("cdktf/customSynthesis");
const ready = new WeakSet();

function shellOf(name) {
  const Base = core[name];
  // Only these two keep state of their own in Node. For the rest, the core's constructor never runs.
  const isWhole = Base === core.App || Base === core.TerraformStack;
  const Builder = isWhole ? Base : Base.prototype instanceof Construct ? Construct : Object;
  function Shell(scope, id, isValidated) {
    const shell = Reflect.construct(Builder, [scope, id], new.target);
    if (isValidated) shell.node.addValidation({ validate: () => python("invoke", shell, "_validate_for_core", []) });
    ready.add(shell);
    return shell;
  }
  Object.defineProperty(Shell, "name", { value: name });
  Object.setPrototypeOf(Shell, Base);
  Object.setPrototypeOf(Shell.prototype, Base.prototype);
  // The core's constructors leave these marks, by which its `is...` functions know their instances.
  for (let kind = Base; !isWhole && kind.name; kind = Object.getPrototypeOf(kind)) {
    Shell.prototype[Symbol.for(`cdktf/${kind.name}`)] = true;
  }
  return Shell;
}

const shells = Object.fromEntries(settings.shells.map((name) => [name, shellOf(name)]));

/** A copy of Python's value, which sends itself back when it is changed in place. */
function lent(value, store) {
  if (!Array.isArray(value) && value?.constructor !== Object) return value;
  return new Proxy(value, {
    get: (target, key) => lent(target[key], store),
    set: (target, key, item) => Reflect.set(target, key, item) && store(),
    deleteProperty: (target, key) => Reflect.deleteProperty(target, key) && store(),
  });
}

function forward(name, methods, properties) {
  const { prototype } = shells[name];
  for (const [member, pythonName] of Object.entries(methods)) {
    prototype[member] = function (...args) {
      return python("invoke", this, pythonName, member === "onSynthesize" ? [args[0].outdir] : args);
    };
  }
  if ("onSynthesize" in methods) {
    Object.defineProperty(prototype, SYNTHESIS, {
      get() {
        return this;
      },
    });
  }
  for (const [member, pythonName] of Object.entries(properties)) {
    Object.defineProperty(prototype, member, {
      get() {
        if (!ready.has(this)) return this[`${member} while starting`];
        const value = python("get", this, pythonName);
        return lent(value, () => Reflect.set(this, member, value));
      },
      set(value) {
        if (ready.has(this)) python("set", this, pythonName, value);
        else this[`${member} while starting`] = value;
      },
    });
  }
}

module.exports = { SYNTHESIS, forward, shells };
