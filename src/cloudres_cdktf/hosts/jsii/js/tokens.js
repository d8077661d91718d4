// Core tokens for Python's expressions, and the values of the core's tokens for Python.
"use strict";
const { Whole, core, python } = require("./link");

const { Token, Tokenization } = core;
const DYNAMIC = Symbol.for("cdktf/TerraformDynamicExpression");
const resolver = new core.DefaultTokenResolver(new core.StringConcat());

/** A token whose value Python writes when the core resolves it. */
class Deferred {
  constructor(cast) {
    this.creationStack = [];
    [this.key] = [Token[cast](this)].flat();
  }
  resolve({ scope, preparing, iteratorContext, suppressBraces }) {
    const inForExpression = iteratorContext === "FOR_EXPRESSION";
    return python("render", this.key, scope, Boolean(preparing), inForExpression, Boolean(suppressBraces));
  }
  get fqn() {
    return this.toString();
  }
  toString() {
    return Token.asString(this);
  }
}

const resolvableOf = (token) => Tokenization.reverseString(token).firstToken;

function resolve(value, scope, preparing, inForExpression = false, bare = false) {
  let result;
  const inContext = (context) => {
    Object.assign(context, { suppressBraces: bare, iteratorContext: inForExpression ? "FOR_EXPRESSION" : undefined });
    result = context.resolve(value);
  };
  Tokenization.resolve({ resolve: inContext }, { scope, resolver, preparing });
  return result;
}

/** Prebuilt providers read a struct by camel-case names, and everything else lists its keys. */
function withCamelNames(value) {
  if (Array.isArray(value)) value.forEach(withCamelNames);
  for (const [key, item] of value?.constructor === Object ? Object.entries(value) : []) {
    const camel = key.replace(/_+(.)|(?<=\d)([a-z])/g, (_, after, afterDigit) => (after ?? afterDigit).toUpperCase());
    if (!(camel in value)) Object.defineProperty(value, camel, { value: item });
    withCamelNames(item);
  }
  return value;
}

// jsii passes only an object that has a method by reference.
class Struct {
  toString() {
    return "struct";
  }
}

/** Registers string tokens under consecutive numbers, and gives the first number. */
function reserveStrings(count) {
  const keys = Array.from({ length: count }, () => new Deferred("asString").key);
  return Number(keys[0].match(/\d+/));
}

const operations = {
  resolve,
  reserveStrings,
  reserve: (cast, count) => Array.from({ length: count }, () => new Deferred(cast).key),
  resolvable: (token) => new Whole(resolvableOf(token)),
  struct: (value) => Object.setPrototypeOf(withCamelNames(value), Struct.prototype),
  dynamic: (iterator, content) => new Whole(iterator.dynamic(content)),
  tokenOfNumber: (number) => Tokenization.reverseNumber(number) ?? Tokenization.reverseNumberList([number]),
  forEachOf: (iterator) => iterator._getForEachExpression(),

  identify(value) {
    if (!Tokenization.isResolvable(value)) return {};
    if (DYNAMIC in value) {
      return { token: value, source: value.iterator._getForEachExpression(), content: value.content };
    }
    return { token: value, isNull: value.constructor.name === "Intrinsic" && value.value === null };
  },
};

module.exports = { Deferred, operations, resolvableOf, resolve };
