// Reports on the tree and on the constructs of other libraries. Python decides what follows from them.
"use strict";
const { Whole, core, python } = require("./link");
const { SYNTHESIS } = require("./shells");
const { Deferred, resolvableOf, resolve } = require("./tokens");

const aspectsOf = (construct) => core.Aspects.of(construct).all.map((aspect) => new Whole(aspect));
const withAny = (constructs, find) => constructs.map((found) => [found, find(found)]).filter(([, list]) => list.length);

const isCoresOwn = (validation) =>
  "versionCommand" in validation || validation.constructor?.name === "ValidateProviderPresence";

function origin(entry) {
  let target = typeof entry === "string" ? resolvableOf(entry) : entry;
  if (target instanceof Deferred) return target.key;
  target = target?.dependable ?? target;
  if (target?.node) return target;
  return target?.originStack ?? (typeof target?.fqn === "string" && target.fqn !== entry ? origin(target.fqn) : null);
}

function identity(element) {
  if (core.TerraformProvider.isTerraformProvider(element)) {
    return [`provider.${element.fqn}`, true, element.terraformGeneratorMetadata?.providerName ?? null];
  }
  const kind = core.TerraformOutput.isTerraformOutput(element) ? "output" : element._elementType;
  const isWritten = !(element instanceof core.ImportableResource || element._hasMoved);
  const address = kind ? `${kind}.${element.friendlyUniqueId}` : null;
  return [address, isWritten, element.terraformGeneratorMetadata?.providerName ?? null];
}

function keepDependenciesWithin(element) {
  const { dependsOn } = element;
  if (!Array.isArray(dependsOn) || !dependsOn.length) return;
  const within = python("within", element, dependsOn.map(origin));
  if (!within.includes(false)) return;
  element.dependsOn = within.includes(true) ? dependsOn.filter((_, index) => within[index]) : undefined;
}

// Generated classes can reset what is optional, and read a map as a token in this form.
function takesStringMap(resource, name) {
  const property = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return (
    `reset${property[0].toUpperCase()}${property.slice(1)}` in resource &&
    Object.values(resource[property] ?? {})[0] === core.Token.STRING_MAP_TOKEN_VALUE
  );
}

module.exports.operations = {
  origin,
  startFolder: () => process.cwd(),
  locate: ({ node }) => [node.scope ?? null, node.id],
  children: ({ node }) => node.children.map((child) => [child, aspectsOf(child)]),
  visit: (aspect, construct) => void aspect.visit(construct),
  identities: (elements) => elements.map(identity),
  keepDependenciesWithin: (elements) => elements.forEach(keepDependenciesWithin),
  fragments: (elements, stack, preparing) =>
    elements.map((element) => resolve([element.toMetadata(), element.toTerraform()], stack, preparing)),
  stringMaps: (resources, names) => resources.map((one) => names.filter((name) => takesStringMap(one, name))),
  prepare: (stack) => stack.prepareStack(),
  configuration: (stack) => stack.toTerraform(),
  hasCustomSynthesizer: (stack) => stack.synthesizer.constructor?.name !== "StackSynthesizer",

  survey(top, levels) {
    const constructs = top.node.findAll();
    const annotations = constructs.flatMap((construct) =>
      construct.node.metadata
        .filter(({ type }) => levels.includes(type))
        .map(({ type, data }) => [construct, type, data]),
    );
    return [
      constructs,
      withAny(constructs, aspectsOf),
      withAny(constructs, ({ node }) => node.dependencies),
      annotations,
    ];
  },

  validate: (top, deep) =>
    (deep ? top.node.findAll() : [top]).flatMap((construct) =>
      (construct.node._validations ?? [])
        .filter((validation) => !isCoresOwn(validation))
        .flatMap((validation) => validation.validate())
        .map((problem) => [construct, problem]),
    ),

  writeFiles(constructs, outdir) {
    const session = { outdir, manifest: new core.Manifest("", outdir, false) };
    for (const construct of constructs) construct[SYNTHESIS]?.onSynthesize(session);
  },

  writeUnderStockApp(construct) {
    construct[SYNTHESIS] = {
      onSynthesize: ({ outdir }) => python("invoke", construct, "_write_into_output", [outdir]),
    };
  },

  recordStacks({ manifest }, stacks, version) {
    Object.assign(manifest, { version });
    Object.assign(manifest.stacks, stacks);
  },
};
