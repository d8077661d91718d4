"""Imports every module of a generated package, and makes each class with the values in values.json."""

import itertools
import json
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from cloudres_cdktf import App, TerraformStack
from cloudres_cdktf.codegen import read_declaration


class Binding:
    """Gives objects in turn as structs, as dicts with Terraform's keys and as dicts with Python's."""

    turns = itertools.count()

    def __init__(self, module):
        self.module = module
        self.declaration = read_declaration(Path(module.__file__))

    def create(self, stack, values):
        cls = getattr(self.module, self.declaration.class_name)
        keywords = self.members(values, self.declaration.body, "name")
        cls(stack, self.module.__name__.rpartition(".")[2], **keywords).override_logical_id("all")

    def members(self, values, body, naming):
        return {
            member.name if naming == "name" else member.field.name: self.field(
                values[member.field.name], member.field
            )
            for member in self.declaration.members(body)
            if member.field.name in values
        }

    def field(self, value, field):
        if field.single and field.type.kind != "object":
            [only] = value
            return self.value(only, field.type.element)
        return self.value(value, field.type)

    def value(self, value, type_):
        if type_.body:
            turn = next(self.turns) % 3
            form = getattr(self.module, self.declaration.struct_name(type_.body)) if turn == 0 else dict
            return form(**self.members(value, type_.body, "terraform" if turn == 1 else "name"))
        if type_.kind == "map":
            return {key: self.value(item, type_.element) for key, item in value.items()}
        if type_.kind == "tuple":
            return list(map(self.value, value, type_.items))
        return [self.value(item, type_.element) for item in value] if type_.element else value


def main(package):
    values = json.loads(Path("values.json").read_bytes())
    names = [module.name for module in pkgutil.iter_modules(import_module(package).__path__)]
    bindings = [Binding(import_module(f"{package}.{name}")) for name in names]
    app = App()
    for kind in ("resource", "data", "ephemeral"):
        if values[kind]:
            stack = TerraformStack(app, kind)
            for binding in bindings:
                if binding.declaration.kind == "provider":
                    binding.create(stack, values["provider"])
                elif binding.declaration.kind == kind:
                    binding.create(stack, values[kind][binding.declaration.type])
    app.synth()


if __name__ == "__main__":
    main(sys.argv[1])
