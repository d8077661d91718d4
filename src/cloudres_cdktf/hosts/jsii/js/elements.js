// The Node halves of our constructs. The core keeps the tree and the meta-arguments; Python keeps the values.
"use strict";
const path = require("path");
const { orderStacksInstead } = require("./dependencies");
const { core, coreName, internal, python } = require("./link");
const { requireVersion } = require("./versions");

const { resolve } = internal("_tokens");
const { dependable } = internal("tfExpression");
const { deepMerge } = internal("util");

/** Attributes as JSON, by element, while a synthesis has fetched them all at once. */
let prefetched;

function withAttributesOf(constructs, action) {
  const elements = constructs.filter((construct) => construct.cloudres?.described);
  const serials = JSON.stringify(elements.map((element) => element.cloudres.serial));
  const lines = elements.length ? python("describe", serials).split("\n") : [];
  prefetched = new Map(elements.map((element, index) => [element, lines[index]]));
  try {
    return action();
  } finally {
    prefetched = undefined;
  }
}

const attributesOf = (element) =>
  JSON.parse(prefetched?.get(element) ?? python("describe", `[${element.cloudres.serial}]`));

function hclAttributesOf(element) {
  const attributes = resolve(element.cdktfStack, attributesOf(element));
  // The core would merge such an override into its description of the attribute, and lose it.
  const nested = Object.keys(attributes).find((name) => typeof element.rawOverrides[name] === "object");
  if (nested) throw needsOurApp(element, `an override inside ${nested}`);
  return JSON.parse(python("describeHcl", element.cloudres.serial, JSON.stringify(attributes)));
}

/** Hides a value from the core's constructors, which rename keys and trip over nulls. */
const opaque = (value) => (value === null || typeof value === "object" ? core.Token.asAny(value) : value);

function mixedCoresError(construct) {
  return new Error(
    `${construct.node.path}: this tree mixes the cdktf and cdktn cores, and cloudres_cdktf is on ${coreName}. ` +
      "Use libraries of one core, and choose it with CLOUDRES_CORE or by importing it before cloudres_cdktf.",
  );
}

function dropBinaryChecks(construct) {
  const { node } = construct;
  node._validations &&= node._validations.filter((validation) => !("versionCommand" in validation));
}

const isReference = (value) =>
  typeof value === "string" ? value.includes("${") : Array.isArray(value) && core.Token.isUnresolved(value);

const belowReferenceError = (element, where) =>
  new Error(
    `${element.node.path}: ${where}: an override cannot reach inside a reference. ` +
      "Set the attribute to `reference | {...}` or Fn.merge, or reset it first.",
  );

/** The core would put the override in the reference's place, and lose the reference. */
function refuseOverridesBelowReferences(element, values, overrides, prefix) {
  for (const [key, override] of Object.entries(overrides)) {
    if (override?.constructor !== Object || core.Token.isUnresolved(override) || !values[key]) continue;
    if (isReference(values[key])) throw belowReferenceError(element, prefix + key);
    refuseOverridesBelowReferences(element, values[key], override, `${prefix}${key}.`);
  }
}

const owned = (Base, configure = (config) => config) =>
  class extends Base {
    constructor(scope, id, json) {
      const { config, ...settings } = JSON.parse(json);
      const stack = scope.node.scopes.findLast(core.TerraformStack.isStack);
      if (!stack) throw new Error(`${id}: its scope must be a TerraformStack, or a construct inside one.`);
      if (!(stack instanceof core.TerraformStack)) throw mixedCoresError(stack);
      super(scope, id, configure(config, stack));
      this.cloudres = settings;
      if (settings.version) requireVersion(this, settings.version);
      if (settings.validated) {
        this.node.addValidation({ validate: () => JSON.parse(python("validate", settings.serial)) });
      }
    }
    overrideLogicalId(id) {
      super.overrideLogicalId(id);
      if (this._friendlyUniqueId === undefined || this._friendlyUniqueId === id) return;
      core.Annotations.of(this).addWarning(
        `override_logical_id came after the name ${this._friendlyUniqueId} was in use, so that name stays. ` +
          "Call it right after making the construct.",
      );
    }
  };

const described = (Base, configure) =>
  class extends owned(Base, configure) {
    synthesizeAttributes() {
      orderStacksInstead(this);
      const attributes = attributesOf(this);
      refuseOverridesBelowReferences(this, attributes, this.rawOverrides, "");
      return attributes;
    }
    synthesizeHclAttributes() {
      orderStacksInstead(this);
      return hclAttributesOf(this);
    }
  };

function needsOurApp(construct, what) {
  return new Error(`${construct.node.path}: the core cannot write ${what} as HCL. Use cloudres_cdktf.App.`);
}

function importAsCoreHcl(construct, block) {
  if ("for_each" in block || "identity" in block) throw needsOurApp(construct, "this import");
  const describe = ([key, value]) => [
    key,
    { value, type: "simple", storageClassType: key === "id" ? "string" : "reference" },
  ];
  return Object.fromEntries(Object.entries(block).map(describe));
}

class Resource extends described(core.TerraformResource) {
  moveTo(target, index) {
    // The core takes a falsy index for none at all.
    super.moveTo(target, index === 0 ? { toString: () => "0" } : index);
  }
  toTerraform() {
    return { ...super.toTerraform(), ...(this.imports && { import: this.imports }) };
  }
  toHclTerraform() {
    const imports = this.imports?.map((block) => importAsCoreHcl(this, block));
    return { ...super.toHclTerraform(), ...(imports && { import: imports }) };
  }
  toMetadata() {
    const imports = this.imports && { [this.terraformResourceType]: [this.friendlyUniqueId] };
    return { ...super.toMetadata(), ...(imports && { imports }) };
  }
}

class DataSource extends described(core.TerraformDataSource) {
  toTerraform() {
    const { scope } = this.node;
    const fragment = super.toTerraform();
    return scope.cloudres?.section === "check" ? { check: { [scope.friendlyUniqueId]: fragment } } : fragment;
  }
}

class Ephemeral extends described(core.TerraformDataSource) {
  constructor(...args) {
    super(...args);
    this._elementType = `ephemeral.${this.terraformResourceType}`;
  }
  toTerraform() {
    return { ephemeral: super.toTerraform().data };
  }
  toHclTerraform() {
    throw needsOurApp(this, "an ephemeral resource");
  }
}

class Provider extends described(core.TerraformProvider) {
  get alias() {
    return this.chosenAlias;
  }
  set alias(alias) {
    this.chosenAlias = alias ?? undefined;
  }
  toTerraform() {
    return this.fragment(this.synthesizeAttributes());
  }
  toHclTerraform() {
    return this.fragment(this.synthesizeHclAttributes());
  }
  /** Not the core's, which snake-cases the user's map keys. */
  fragment(attributes) {
    const name = this.terraformResourceType;
    const siblings = this.cdktfStack.allProviders().filter((other) => other.terraformResourceType === name);
    const chosen = new Set(siblings.map((other) => other.cloudres?.constraint).filter(Boolean));
    const version = [...chosen].join(", ") || this.terraformGeneratorMetadata.providerVersion || undefined;
    return {
      terraform: { required_providers: { [name]: { version, source: this.terraformProviderSource } } },
      provider: { [name]: [deepMerge(attributes, this.rawOverrides, this.metaAttributes)] },
    };
  }
}

/** The core copies the local modules that cdktf.json lists, if run beside it. Others are used where they lie. */
function configureModule(config, stack) {
  if (config.skipAssetCreationFromLocalModules || !/^\.\.?\//.test(config.source)) return config;
  const folder = path.resolve(config.projectFolder, config.source);
  const listed = (stack.node.tryGetContext("cdktfRelativeModules") ?? []).map((entry) => entry.source ?? entry);
  const isListed = listed.some((entry) => (folder + path.sep).startsWith(path.resolve(entry) + path.sep));
  if (isListed && config.projectFolder === process.cwd()) return config;
  const stackFolder = path.resolve(core.App.of(stack).outdir, "stacks", stack.node.id);
  const source = path.relative(stackFolder, folder).split(path.sep).join("/");
  return { ...config, source, skipAssetCreationFromLocalModules: true };
}

class Module extends described(core.TerraformModule, configureModule) {}
class HclModule extends described(core.TerraformHclModule, configureModule) {}

class Variable extends owned(core.TerraformVariable, (config) => ({ ...config, default: opaque(config.default) })) {
  toTerraform() {
    // A default is not a template, so only our App can turn the stand-in for a large number back.
    if (!prefetched && JSON.stringify(this.default?.value ?? this.default ?? "").includes(" /* exact */}")) {
      throw new Error(`${this.node.path}: the core would change this default. Use cloudres_cdktf.App.`);
    }
    return super.toTerraform();
  }
}
class Local extends owned(core.TerraformLocal, (config) => opaque(config.value)) {}
class Output extends owned(core.TerraformOutput, (config) => ({ ...config, value: opaque(config.value) })) {}

/** An import, moved, removed or check block. */
class Block extends owned(core.TerraformElement, () => undefined) {
  toTerraform() {
    const { section } = this.cloudres;
    const body = deepMerge(attributesOf(this), this.rawOverrides);
    return { [section]: section === "check" ? { [this.friendlyUniqueId]: body } : [body] };
  }
  toHclTerraform() {
    const { section } = this.cloudres;
    if (section !== "import" && section !== "moved") throw needsOurApp(this, `a ${section} block`);
    return { [section]: [importAsCoreHcl(this, this.toTerraform()[section][0])] };
  }
}

class Importable extends owned(core.ImportableResource) {
  constructor(scope, id, json, provider) {
    super(scope, id, json);
    this.config.provider = provider;
    dropBinaryChecks(this);
  }
}

const operations = {
  assign(element, property, json) {
    element[property] = json === undefined ? undefined : JSON.parse(json);
  },
  assignOpaque(element, property, json) {
    element[property] = opaque(JSON.parse(json));
  },
  assignObject(element, property, value) {
    element[property] = value;
  },
  assignDependsOn(element, entries) {
    element.dependsOn = entries?.map((entry) => dependable(typeof entry === "string" ? { fqn: entry } : entry));
  },
  assignOutputDependsOn(output, entries) {
    output.dependsOn = entries.map((entry) => (typeof entry === "string" ? { fqn: entry } : entry));
  },
  addValidation(variable, json) {
    const { condition, error_message: errorMessage } = JSON.parse(json);
    variable.addValidation({ condition, errorMessage });
  },
  override(element, overridePath, json) {
    let earlier = element.rawOverrides;
    for (const key of overridePath.split(".").slice(0, -1)) {
      earlier = earlier?.[key];
      if (isReference(earlier)) throw belowReferenceError(element, overridePath);
    }
    element.addOverride(overridePath, json === undefined ? undefined : JSON.parse(json));
  },
  requireVersion,
};

module.exports = {
  classes: { Resource, DataSource, Ephemeral, Provider, Module, HclModule, Variable, Local, Output, Block, Importable },
  dropBinaryChecks,
  mixedCoresError,
  operations,
  withAttributesOf,
};
