// Core tokens for Python's references and expressions.
"use strict";
const { core, internal, python } = require("./link");
const { requireVersion } = require("./versions");

const { ref } = internal("tfExpression");
const { TerraformDynamicExpression } = internal("terraform-dynamic-expression");
const { Token, Tokenization } = core;

const openContexts = [];

/** A token whose value Python writes when the core resolves it. */
class Deferred {
  constructor(serial) {
    this.serial = serial;
    this.creationStack = [];
  }
  resolve(context) {
    openContexts.push(context);
    try {
      const inForExpression = context.iteratorContext === "FOR_EXPRESSION";
      return JSON.parse(python("render", this.serial, Boolean(context.suppressBraces), inForExpression));
    } finally {
      openContexts.pop();
    }
  }
  get fqn() {
    return this.toString();
  }
  toString() {
    return Token.asString(this);
  }
}

class Iterator extends core.TerraformIterator {
  constructor(json) {
    super();
    this.parts = JSON.parse(json);
  }
  _getForEachExpression() {
    // Wrapped, or the core would snake-case a map's keys.
    return Token.asAny(this.parts.forEach);
  }
  _getKey() {
    return resolvableOf(this.parts.key);
  }
  _getValue() {
    return resolvableOf(this.parts.value);
  }
}

const resolvableOf = (token) => Tokenization.reverseString(token).firstToken;

function withTokensAsText(value) {
  if (Tokenization.isResolvable(value)) return Token.asString(value);
  if (Array.isArray(value)) return value.map(withTokensAsText);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withTokensAsText(item)]));
}

const operations = {
  reference: (element, suffix) =>
    Token.asString(ref(`${element._elementType}.${element.friendlyUniqueId}${suffix}`, element.cdktfStack)),
  defer: (serial) => Token.asString(new Deferred(serial)),
  resolvable: resolvableOf,
  asNumber: (token) => Token.asNumber(resolvableOf(token)),
  asNumberList: (token) => Token.asNumberList(resolvableOf(token)),
  fromNumber: (number) => Token.asString(Tokenization.reverseNumber(number) ?? Tokenization.reverseNumberList([number])),
  forEachOf: (iterator) => JSON.stringify(withTokensAsText(iterator._getForEachExpression())),
  dynamic: (iterator, json) => iterator.dynamic(JSON.parse(json)),

  /** Says what an object from the core or another library stands for. */
  identify(value) {
    if (TerraformDynamicExpression.isTerraformDynamicExpression(value)) {
      const source = withTokensAsText(value.iterator._getForEachExpression());
      return JSON.stringify({ token: Token.asString(value), source, content: withTokensAsText(value.content) });
    }
    if (!Tokenization.isResolvable(value)) return "{}";
    const isNull = value.constructor.name === "Intrinsic" && value.value === null;
    return JSON.stringify({ token: Token.asString(value), isNull });
  },

  /** Resolves a value for the Deferred that Python is rendering. */
  resolve(json, bare) {
    const context = openContexts.at(-1);
    const { suppressBraces, ignoreEscapes, warnEscapes } = context;
    Object.assign(context, { suppressBraces: bare, ignoreEscapes: false, warnEscapes: false });
    try {
      return JSON.stringify(context.resolve(JSON.parse(json)) ?? null);
    } finally {
      Object.assign(context, { suppressBraces, ignoreEscapes, warnEscapes });
    }
  },
  requireVersionHere: (version) => requireVersion(openContexts.at(-1).scope, version),
};

module.exports = { Iterator, operations };
