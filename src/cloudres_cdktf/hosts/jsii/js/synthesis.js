// Synthesis in the order that makes it right: aspects and dependencies first, then cross-stack references.
"use strict";
const fs = require("fs");
const path = require("path");
const { settleDependencies } = require("./dependencies");
const { dropBinaryChecks, mixedCoresError, withAttributesOf } = require("./elements");
const { core, coreName, internal, python } = require("./link");
const { configurationText } = require("./output");
const { writeRequiredVersion } = require("./versions");

const { invokeAspects, StackSynthesizer } = internal("synthesize/synthesizer");
const { TerraformElement, TerraformStack } = core;

const CUSTOM_SYNTHESIS = Symbol.for("cdktf/customSynthesis");
const LEVELS = Object.values(core.AnnotationMetadataEntryType);

const stacksIn = (constructs) => constructs.filter(TerraformStack.isStack);
const ownConstructs = (stack) =>
  stack.node.findAll().filter((construct) => TerraformStack.of(construct) === stack);

/** Runs aspects and links the stacks, then calls `action` with every element's attributes at hand. */
function withSettledTree(root, action) {
  const settle = (then) => {
    const constructs = root.node.findAll();
    const stacks = stacksIn(constructs);
    settleDependencies(constructs);
    return withAttributesOf(constructs, () => {
      // This pass finds cross-stack references, and on cdktn also which functions are used.
      if (stacks.length > 1 || coreName !== "cdktf") stacks.forEach((stack) => stack.prepareStack());
      else stacks.forEach((stack) => stack.ensureBackendExists());
      return then(stacks);
    });
  };
  const constructs = root.node.findAll();
  const stranger = constructs.find(
    (construct) =>
      (TerraformStack.isStack(construct) && !(construct instanceof TerraformStack)) ||
      (TerraformElement.isTerraformElement(construct) && !(construct instanceof TerraformElement)),
  );
  if (stranger) throw mixedCoresError(stranger);
  if (constructs.some((construct) => core.Aspects.of(construct).all.length)) {
    // As in CDKTF, names are fixed before aspects run; existing state depends on that.
    constructs.filter(TerraformElement.isTerraformElement).forEach(addressOf);
    // Aspects also visit the default backend and the cross-stack plumbing.
    settle(() => invokeAspects(root));
  }
  return settle(action);
}

function addressOf(element) {
  if (core.TerraformProvider.isTerraformProvider(element)) return `provider.${element.fqn}`;
  const kind = core.TerraformOutput.isTerraformOutput(element) ? "output" : element._elementType;
  if (element.cloudres?.section === "check") return `check.${element.friendlyUniqueId}`;
  return kind && `${kind}.${element.friendlyUniqueId}`;
}

/** Where each address was made. The core would merge two elements of one address into one. */
function locate(constructs) {
  const found = {};
  const written = new Map();
  for (const element of constructs.filter(TerraformElement.isTerraformElement)) {
    const address = addressOf(element);
    if (!address) continue;
    if (!address.startsWith("provider.") && !/^[\p{L}_]/u.test(element.friendlyUniqueId)) {
      throw new Error(`${element.node.path}: Terraform refuses the name ${address}. Start the id with a letter.`);
    }
    if (!(element instanceof core.ImportableResource || element._hasMoved)) {
      if (written.has(address)) {
        const fix = address.startsWith("provider.") ? "an alias" : "another id";
        throw new Error(`${written.get(address)} and ${element.node.path} are both ${address}. Give one ${fix}.`);
      }
      written.set(address, element.node.path);
    }
    found[address] = { path: element.node.path, file: element.cloudres?.file, line: element.cloudres?.line };
  }
  return found;
}

function validate(stack, constructs) {
  constructs.forEach(dropBinaryChecks);
  stack.runAllValidations();
}

function annotationsOf(constructs, continueOnErrors) {
  const annotations = constructs.flatMap(({ node }) =>
    node.metadata
      .filter((entry) => LEVELS.includes(entry.type))
      .map((entry) => ({ constructPath: node.path, level: entry.type, message: entry.data })),
  );
  const errors = annotations.filter(({ level }) => level === core.AnnotationMetadataEntryType.ERROR);
  if (errors.length && !continueOnErrors) {
    throw new Error(errors.map((error) => `${error.constructPath}: ${error.message}`).join("\n"));
  }
  return annotations;
}

/** A backend given as an override stands in for the default one. */
function dropDefaultBackend(stack, { terraform }) {
  const { backend = {}, cloud } = stack.rawOverrides.terraform ?? {};
  if (!terraform?.backend?.local || "local" in backend || !(cloud || Object.keys(backend).length)) return;
  if (Object.keys(stack.crossStackOutputs).length) {
    throw new Error(`${stack.node.path}: other stacks read this one, so give it a backend construct, not an override.`);
  }
  delete terraform.backend.local;
  if (cloud) delete terraform.backend;
}

function textOf(stack) {
  const config = stack.toTerraform();
  writeRequiredVersion(stack, config);
  dropDefaultBackend(stack, config);
  return configurationText(config);
}

function writeStack(stack, session) {
  if (!(stack.synthesizer instanceof StackSynthesizer)) {
    throw new Error(`${stack.node.path}: a custom synthesizer needs ${coreName}.App.`);
  }
  const constructs = ownConstructs(stack);
  if (!session.skipValidation) validate(stack, constructs);
  const entry = session.manifest.forStack(stack);
  if (entry.constructPath !== stack.node.path) {
    throw new Error(`The stacks ${entry.constructPath} and ${stack.node.path} share a name. Give one another id.`);
  }
  const folder = path.join(session.outdir, entry.workingDirectory);
  fs.mkdirSync(folder, { recursive: true });
  const locations = { format: 1, constructs: locate(constructs) };
  for (const construct of constructs.toReversed()) construct[CUSTOM_SYNTHESIS]?.onSynthesize(session);
  entry.annotations = annotationsOf(constructs, stack.synthesizer.continueOnErrorAnnotations);
  fs.writeFileSync(path.join(session.outdir, entry.synthesizedStackPath), textOf(stack));
  fs.writeFileSync(path.join(folder, "locations.json"), JSON.stringify(locations));
}

const operations = {
  workingDirectory: () => process.cwd(),

  synthesize(app, outdir) {
    const manifest = new core.Manifest(app.manifest.version, outdir, false);
    manifest.stackFileName = "main.tf.json";
    const session = { outdir, manifest, skipValidation: app.skipValidation };
    withSettledTree(app, (stacks) => stacks.forEach((stack) => writeStack(stack, session)));
    const problems = app.skipValidation ? [] : app.node.validate();
    if (problems.length) throw new Error(problems.join("\n"));
    manifest.writeToFile();
    Object.assign(app.manifest.stacks, manifest.stacks);
  },

  onSynthesis(construct, serial) {
    construct[CUSTOM_SYNTHESIS] = {
      onSynthesize: (session) => python("synthesis", serial, path.resolve(session.outdir)),
    };
  },

  resolveIn(stack, json) {
    const value = internal("_tokens").resolve(stack, JSON.parse(json), true);
    return configurationText({ value });
  },

  synthesizeStack: (stack) =>
    withSettledTree(stack.node.root, () => {
      const constructs = ownConstructs(stack);
      validate(stack, constructs);
      locate(constructs);
      annotationsOf(constructs, false);
      return textOf(stack);
    }),
};

module.exports = { operations };
