// Turns what constructs depend on into `depends_on` within a stack, and into stack order across stacks.
"use strict";
const { core, internal } = require("./link");

const { dependable } = internal("tfExpression");
const { TerraformStack, Tokenization } = core;

const isOrdered = (construct) =>
  construct instanceof core.TerraformResource ||
  construct instanceof core.TerraformDataSource ||
  construct instanceof core.TerraformModule;

function stackOf(construct) {
  return construct.node.scopes.findLast(TerraformStack.isStack);
}

/** The stack of an entry of `dependsOn`, which is a construct or a token for one. */
function originOf(entry) {
  let target = typeof entry === "string" ? Tokenization.reverseString(entry).firstToken : entry;
  target = target?.dependable ?? target;
  if (target?.node) return stackOf(target);
  return target?.originStack ?? (typeof target?.fqn === "string" && target.fqn !== entry ? originOf(target.fqn) : undefined);
}

function orderStacksInstead(element) {
  if (!Array.isArray(element.dependsOn)) return;
  const stack = element.cdktfStack;
  const local = element.dependsOn.filter((entry) => {
    const origin = originOf(entry);
    if (origin && origin !== stack) stack.addDependency(origin);
    return !origin || origin === stack;
  });
  if (local.length < element.dependsOn.length) element.dependsOn = local.length ? local : undefined;
}

const linked = new WeakMap();

function link(source, target) {
  if (!linked.has(source)) {
    const tokens = (source.dependsOn ?? []).map((entry) => Tokenization.reverseString(entry).firstToken);
    linked.set(source, new Set(tokens.map((token) => token?.dependable)));
  }
  if (linked.get(source).has(target)) return;
  linked.get(source).add(target);
  source.dependsOn = [...(source.dependsOn ?? []), dependable(target)];
}

function applyDependency(construct, dependency) {
  let sources = construct.node.findAll();
  let targets = dependency.node.findAll();
  // Where one holds the other, the inner part must not wait for itself.
  const without = (all, inner) => all.filter((item) => !item.node.scopes.includes(inner));
  if (dependency.node.scopes.includes(construct)) sources = without(sources, dependency);
  else if (construct.node.scopes.includes(dependency)) targets = without(targets, construct);

  const stacksOf = (constructs) => new Set(constructs.map(stackOf).filter(Boolean));
  const targetStacks = stacksOf(targets);
  for (const stack of stacksOf(sources)) {
    for (const other of targetStacks) if (other !== stack) stack.addDependency(other);
    const within = (constructs) => constructs.filter((item) => isOrdered(item) && item.cdktfStack === stack);
    const local = within(targets);
    for (const source of within(sources)) for (const target of local) link(source, target);
  }
}

function settleDependencies(constructs) {
  for (const construct of constructs) {
    for (const dependency of construct.node.dependencies) applyDependency(construct, dependency);
  }
  constructs.filter(core.TerraformElement.isTerraformElement).forEach(orderStacksInstead);
}

module.exports = { orderStacksInstead, settleDependencies };
