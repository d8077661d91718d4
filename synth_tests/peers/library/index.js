// What third-party construct libraries do with the constructs that they are given.
const cdktf = require("cdktf");
const { Construct } = require("constructs");

class Service extends Construct {
  constructor(scope, id, after, provider, text) {
    super(scope, id);
    const input = { text, after: after.getStringAttribute("id"), upper: cdktf.Fn.upper(text) };
    const resource = new cdktf.DataResource(this, "Resource", { input, dependsOn: [after], provider });
    new cdktf.TerraformOutput(this, "id", { value: resource.id });
    this.result = resource.id;
  }
}

class Policy {
  constructor() {
    this.result = [];
  }

  visit(node) {
    const kinds = Object.keys(cdktf).filter((name) => /^Terraform/.test(name) && node instanceof cdktf[name]);
    this.result.push([node.node.path, kinds.sort(), node.terraformResourceType ?? "", node.friendlyUniqueId ?? ""]);
    if (cdktf.TerraformResource.isTerraformResource(node)) {
      node.lifecycle = { ...node.lifecycle, preventDestroy: true };
      node.dependsOn = [...(node.dependsOn ?? []), "module.policy"];
      node.addOverride("policy.stack", cdktf.TerraformStack.of(node).node.id);
      node.addOverride("policy.keys", Object.keys(node.toTerraform().resource));
      cdktf.Annotations.of(node).addWarning("Protected.");
    } else if (cdktf.TerraformOutput.isTerraformOutput(node)) {
      node.sensitive = true;
      node.description = `${node.description ?? "An output"}, hidden`;
    } else if (cdktf.TerraformStack.isStack(node)) {
      node.addOverride("locals.providers", node.allProviders().length);
      new cdktf.TerraformLocal(node, "policy", "added");
    }
  }
}

class Guarded extends Construct {
  constructor(scope, id) {
    super(scope, id);
    cdktf.Aspects.of(cdktf.TerraformStack.of(this)).add(new Policy());
    this.result = cdktf.Lazy.numberValue({ produce: () => scope.node.children.length });
  }
}

class ModuleStack extends cdktf.TerraformStack {
  toTerraform() {
    const configuration = super.toTerraform();
    delete configuration.terraform.backend;
    return configuration;
  }
}

module.exports = { Service, Policy, Guarded, ModuleStack };

// The jsii compiler marks each class so, and the kernel reads the mark of an object that it is shown.
for (const [name, made] of Object.entries(module.exports)) {
  made[Symbol.for("jsii.rtti")] = { fqn: `${require("./package.json").name}.${name}`, version: "1.0.0" };
}
