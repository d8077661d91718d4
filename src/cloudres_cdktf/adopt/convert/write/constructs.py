"""Writes the statements that declare each element."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.bindings import Bindings
from cloudres_cdktf.adopt.convert.expressions.definitions import with_definitions
from cloudres_cdktf.adopt.convert.expressions.scope import Scope
from cloudres_cdktf.adopt.convert.expressions.translator import Translator
from cloudres_cdktf.adopt.convert.expressions.values import NULL, Want, api
from cloudres_cdktf.adopt.convert.source.backends import REMOTE_STATE, typed_remote_state
from cloudres_cdktf.adopt.convert.source.comments import commented
from cloudres_cdktf.adopt.convert.source.elements import TRIGGERS, Address, Declared
from cloudres_cdktf.adopt.convert.source.modules import CALL_ARGUMENTS
from cloudres_cdktf.adopt.convert.source.providers import (
    BUILT_IN,
    Providers,
    provider_address,
    provider_reference,
)
from cloudres_cdktf.adopt.convert.source.verbatim import code_of, references, traversal
from cloudres_cdktf.adopt.convert.write.arguments import (
    Arguments,
    bare,
    flag,
    only,
    plain,
    refuse_others,
    required,
)
from cloudres_cdktf.adopt.convert.write.azure import typed_class
from cloudres_cdktf.config.files.module_files import is_local, module_source
from cloudres_cdktf.hcl_syntax import SourceError, syntax

_REPEATED = ("count", "for_each", "depends_on")
_META = (*_REPEATED, "provider", "lifecycle")
_PROVISIONING = ("provisioner", "connection")


@attrs.frozen
class Constructs:
    scope: Scope
    providers: Providers
    bindings: Bindings
    module_source: Callable[[str], py.Code]
    _written: dict[Address, Arguments] = attrs.field(init=False, factory=dict)

    def statements(self, element: Declared) -> list[py.Statement]:
        if element.kind == TRIGGERS:
            resource = self._written[element.address[1:]]
            return [py.Statement(resource.trigger(block)) for block in element.block.blocks(TRIGGERS)]
        given = self._written[element.address] = Arguments(element, Translator(self.scope))
        write = getattr(self, f"_{element.kind}", self._resource)
        constructor: py.Code = write(given)
        arguments: list[py.Code] = [
            py.Name(element.check.variable if element.check else "self"),
            py.text(element.id),
        ]
        if element.kind == "locals":
            arguments.append(given.keywords.pop("expression"))
        if not element.keeps_address and _takes_logical_id(element):
            given.keywords = {"logical_id": py.text(element.name), **given.keywords}
        elif not element.keeps_address:
            given.after.insert(0, py.Statement(given.call("override_logical_id", py.text(element.name))))
        call = py.Call(constructor, arguments, given.keywords, tall=len(given.keywords) > 2)
        statements = [*given.before, py.Statement(call, element.variable)]
        element.defined = True
        whole = (with_definitions(each, self.scope.names) for each in (*statements, *given.after))
        return _with_comments(element.item, [statement for group in whole for statement in group])

    def _variable(self, given: Arguments) -> py.Code:
        block = given.element.block
        flags = ("sensitive", "nullable", "ephemeral")
        refuse_others(
            block, ("type", "default", "description", *flags, "const", "deprecated"), ("validation",)
        )
        given.give("type", _type_constraint)
        given.give("default", lambda node: _or_null(plain(node)))
        given.give("description", plain)
        for name in flags:
            given.give(name, flag)
        _override_constants(given, "const", "deprecated")
        given.element.defined = True
        for validation in block.blocks("validation"):
            call = given.call("add_validation", **given.condition(validation))
            given.after.append(py.Statement(commented(validation, call)))
        return api("TerraformVariable")

    def _locals(self, given: Arguments) -> py.Code:
        assert isinstance(given.element.item, syntax.Argument)
        value = given.translator.value(given.element.item.value)
        self.scope.local_values[given.element.name] = value
        given.keywords["expression"] = _or_null(value.code)
        return api("TerraformLocal")

    def _output(self, given: Arguments) -> py.Code:
        block = given.element.block
        arguments = ("value", "description", "sensitive", "ephemeral", "depends_on", "type", "deprecated")
        refuse_others(block, arguments, ("precondition",))
        required(block, "value")
        given.give("value", lambda node: _or_null(given.translator.code(node)))
        given.give("description", plain)
        given.give("sensitive", flag)
        given.give("ephemeral", flag)
        given.depends_on()
        if block.blocks("precondition"):
            given.keywords["precondition"] = given.conditions(block.blocks("precondition"))
        if declared := block.attributes.get("type"):
            given.override("type", _type_constraint(declared.value))
        _override_constants(given, "deprecated")
        return api("TerraformOutput")

    def _provider(self, given: Arguments) -> py.Code:
        element = given.element
        if not element.binding or element.address[1] == BUILT_IN or "for_each" in element.block.attributes:
            raise SourceError(
                element.block.span, "Cannot convert a provider that is built in or has for_each."
            )
        given.give("alias", plain)
        given.give_body(element.binding, ("alias", "version"))
        if constraint := self.providers.usages[element.address[1]].constraint:
            given.keywords["version_constraint"] = py.text(constraint)
        return element.binding.symbol

    def _resource(self, given: Arguments) -> py.Code:
        element, block = given.element, given.element.block
        given.repeat()
        meta = (*_META, *(_PROVISIONING if element.kind == "resource" else ()))
        if element.address[:2] == REMOTE_STATE:
            return self._remote_state(given)
        if not element.binding:
            raise SourceError(block.span, f"Terraform has no built-in {element.kind} `{block.labels[0]}`.")
        constructor = (
            typed_class(given, self.bindings, meta) if element.address[0] == "azapi_resource" else None
        )
        if not constructor:
            given.give_body(element.binding, meta)
        self._choose_provider(given, block.labels[0])
        given.depends_on()
        lifecycle = only(block, "lifecycle")
        if lifecycle and (
            element.kind != "resource" or {item.name for item in lifecycle.items} != {TRIGGERS}
        ):
            given.keywords["lifecycle"] = given.lifecycle(lifecycle)
        if connection := only(block, "connection"):
            given.keywords["connection"] = commented(connection, py.Dict(given.provisioner(connection)))
        if provisioners := block.blocks("provisioner"):
            given.keywords["provisioners"] = py.List(
                [
                    commented(p, py.Dict({"type": py.text(_label(p)), **given.provisioner(p)}))
                    for p in provisioners
                ]
            )
        return constructor or element.binding.symbol

    def _action(self, given: Arguments) -> py.Code:
        element, block = given.element, given.element.block
        if not element.binding:
            raise SourceError(block.span, f"Terraform has no built-in action `{block.labels[0]}`.")
        refuse_others(block, ("count", "for_each", "provider"), ("config",))
        given.repeat()
        given.give_body(element.binding, (), only(block, "config") or replace(block, items=[]))
        self._choose_provider(given, block.labels[0])
        return element.binding.symbol

    def _remote_state(self, given: Arguments) -> py.Code:
        """A backend's class takes neither every option, nor options that are one expression."""
        block = given.element.block
        arguments = ("backend", "config", "defaults", "workspace")
        refuse_others(block, (*arguments, *_REPEATED))
        if typed := typed_remote_state(block):
            backend, options = typed
            for name, option in options.items():
                is_flag = isinstance(option.value, syntax.Literal)
                given.keywords[name] = commented(option, (flag if is_flag else given.text)(option.value))
            given.give("workspace", given.text)
            given.give("defaults", given.translator.code)
            return api(f"DataTerraformRemoteState{backend.title()}")
        given.keywords["terraform_resource_type"] = py.text(block.labels[0])
        if dependencies := block.attributes.get("depends_on"):
            given.override("depends_on", py.List([bare(e.children[0]) for e in dependencies.value.children]))
        for name in arguments:
            if attribute := block.attributes.get(name):
                given.override(name, given.translator.code(attribute.value))
        return api("TerraformDataSource")

    def _choose_provider(self, given: Arguments, type_: str) -> None:
        """Names the provider, unless Terraform would choose the same one by the type's prefix."""
        address = provider_address(given.element.block)
        name = self.providers.written_name(address[0])
        if (name, *address[1:]) == (type_.partition("_")[0],):
            return
        if address[1:] and ("provider", *address) not in self.scope.elements:
            raise SourceError(given.element.block.span, f"The provider {'.'.join(address)} is not declared.")
        if provider := given.construct(("provider", *address)):
            given.keywords["provider"] = provider
        else:
            given.override("provider", py.text(".".join([name, *address[1:]])))

    def _module(self, given: Arguments) -> py.Code:
        block = given.element.block
        refuse_others(block, block.attributes)
        required(block, "source")
        source, binding = module_source(block), given.element.binding
        if not (binding and source and not is_local(source)):
            given.give("source", (lambda _: self.module_source(source)) if source else given.template)
            given.give("version", lambda node: given.template(node) if any(references(node)) else plain(node))
        if not source or is_local(source):
            given.keywords["skip_asset_creation_from_local_modules"] = py.Constant(True)
        given.repeat()
        members = binding.members(binding.declaration.body) if binding else {}
        variables = {}
        for name, attribute in block.attributes.items():
            if name not in CALL_ARGUMENTS:
                member = members.get(name)
                code = given.translator.code(
                    attribute.value, Want(member.field.type, binding) if member else Want()
                )
                variables[member.name if member else name] = commented(attribute, _or_null(code))
        given.keywords |= variables if binding or not variables else {"variables": py.Dict(variables)}
        if passed := block.attributes.get("providers"):
            self._pass_providers(given, passed)
        given.depends_on()
        return binding.symbol if binding else api("TerraformHclModule")

    def _pass_providers(self, given: Arguments, attribute: syntax.Argument) -> None:
        if not isinstance(attribute.value, syntax.Object):
            raise SourceError(attribute.span, "`providers` must be a map, written out in `{ }`.")
        pairs = [
            (provider_reference(e.key), provider_reference(e.value))
            for e in attribute.value.elements
            if e.key
        ]
        entries: list[py.Code] = []
        for inner, outer in pairs:
            provider = given.construct(("provider", *outer))
            if provider and inner[0] == self.providers.written_name(outer[0]):
                alias = {"provider": provider, "module_alias": py.text(inner[-1])}
                entries.append(py.Call(api("TerraformModuleProvider"), (), alias) if inner[1:] else provider)
        if entries and len(entries) == len(pairs):
            given.keywords["providers"] = py.List(entries)
        else:
            addresses = {".".join(i): ".".join([self.providers.written_name(o[0]), *o[1:]]) for i, o in pairs}
            given.override("providers", py.data(addresses))

    def _import(self, given: Arguments) -> py.Code:
        block = given.element.block
        refuse_others(block, ("to", "id", "identity", "provider", "for_each"))
        required(block, "to")
        required(block, "identity" if "identity" in block.attributes else "id")
        given.repeat()
        given.give("to", lambda node: given.construct(traversal(node)) or bare(node))
        given.give("id", given.translator.code, "import_id")
        given.give("identity", given.translator.code)
        if "provider" in block.attributes:
            self._choose_provider(given, "")
        return api("TerraformImport")

    def _moved(self, given: Arguments) -> py.Code:
        block = given.element.block
        refuse_others(block, ("from", "to"))
        given.keywords["from_"] = bare(required(block, "from").value)
        target = required(block, "to").value
        given.keywords["to"] = given.construct(traversal(target)) or bare(target)
        return api("TerraformMoved")

    def _removed(self, given: Arguments) -> py.Code:
        block = given.element.block
        refuse_others(block, ("from",), ("lifecycle", *_PROVISIONING))
        given.keywords["from_"] = bare(required(block, "from").value)
        # Terraform destroys by default, and TerraformRemoved does not.
        given.keywords["destroy"] = py.Constant(True)
        if lifecycle := only(block, "lifecycle"):
            refuse_others(lifecycle, ("destroy",))
            if destroy := lifecycle.attributes.get("destroy"):
                given.keywords["destroy"] = flag(destroy.value)
        if connection := only(block, "connection"):
            given.override("connection", py.Dict(given.provisioner(connection)))
        if provisioners := block.blocks("provisioner"):
            bodies = [py.Dict({_label(each): py.Dict(given.provisioner(each))}) for each in provisioners]
            given.override("provisioner", py.List(bodies))
        return api("TerraformRemoved")

    def _check(self, given: Arguments) -> py.Code:
        block = given.element.block
        refuse_others(block, (), ("data", "assert"))
        for data in block.blocks("data"):
            given.after += self.statements(self.scope.elements[("data", *data.labels)])
        for assertion in block.blocks("assert"):
            call = given.call("add_assertion", **given.condition(assertion))
            given.after.append(py.Statement(commented(assertion, call)))
        return api("TerraformCheck")


def _takes_logical_id(element: Declared) -> bool:
    if binding := element.binding:
        return (
            not element.is_typed_azure
            and binding.is_current
            and "logical_id" not in binding.declaration.body.fields
        )
    return element.kind in ("variable", "locals", "module")


def _with_comments(item: syntax.Item, statements: Sequence[py.Statement]) -> list[py.Statement]:
    first, *rest = statements
    value = commented(item, first.value, [statement.value for statement in rest])
    return [attrs.evolve(first, value=value), *rest]


def _or_null(code: py.Code) -> py.Code:
    """None would leave the argument unset, which is not the same as null."""
    return NULL if code == py.Constant(None) else code


def _type_constraint(node: syntax.Node) -> py.Code:
    if isinstance(node, syntax.Template):
        return bare(node)
    return py.String(code_of(node))


def _override_constants(given: Arguments, *names: str) -> None:
    for name in names:
        if attribute := given.element.block.attributes.get(name):
            given.override(name, plain(attribute.value))


def _label(block: syntax.Block) -> str:
    if len(block.labels) != 1:
        raise SourceError(block.span, f"A `{block.name}` block takes one label, its type.")
    return block.labels[0]
