"""Writes the arguments and nested blocks that a provider's schema defines."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import attrs

from cloudres_cdktf.adopt import python as py
from cloudres_cdktf.adopt.bindings import GeneratedModule
from cloudres_cdktf.adopt.convert.expressions.translator import Translator
from cloudres_cdktf.adopt.convert.expressions.values import Want, api
from cloudres_cdktf.adopt.convert.source.comments import commented
from cloudres_cdktf.adopt.convert.source.verbatim import iterator_of, references
from cloudres_cdktf.common.suggestions import closest
from cloudres_cdktf.hcl_syntax import SourceError, syntax
from cloudres_cdktf.schema.model import Body, Field, Type


@attrs.frozen
class Bodies:
    translator: Translator
    binding: GeneratedModule

    def keywords(self, block: syntax.Block, body: Body, meta: Collection[str] = ()) -> dict[str, py.Code]:
        """The keywords for all of a block's items but those named in `meta`."""
        members = self.binding.members(body)
        groups: dict[str, list[syntax.Argument | syntax.Block]] = {}
        for item in block.items:
            if item.name not in meta:
                groups.setdefault(_field_name(item), []).append(item)
        problems = self.translator.scope.problems
        for name, member in members.items():
            if member.field.required and name not in groups and name not in meta:
                problems.append(
                    SourceError(block.span, f"`{name}` is required in this `{block.name}` block.")
                )
        keywords = {}
        for name, items in groups.items():
            try:
                if name not in members:
                    problems.append(self._unknown(name, items[0], body))
                elif members[name].field.settable:
                    keywords[members[name].name] = self._field(members[name].field, items)
                else:
                    self._leave_out(name, items[0])
            except SourceError as problem:
                problems.append(problem)
        return keywords

    def _leave_out(self, name: str, item: syntax.Argument | syntax.Block) -> None:
        """Terraform takes a null for what only the provider sets, and refuses anything else."""
        problem = f"The provider computes `{name}`"
        is_null = isinstance(item, syntax.Argument) and item.value.span.text == "null"
        if isinstance(item, syntax.Block) or not (is_null or any(references(item))):
            raise SourceError(item.span, f"{problem}, so it cannot be set. Remove it.")
        if not is_null:
            note = f"{item.span.place}: {problem} and takes only null for it, so it was left out."
            self.translator.scope.notes.append(note)

    def _unknown(self, name: str, item: syntax.Item, body: Body) -> SourceError:
        declaration = self.binding.declaration
        close = closest(name, [field.name for field in body.fields.values() if field.settable])
        hint = f"Did you mean `{close}`?" if close else "If a newer release has it, generate its bindings."
        # The provider that is built into Terraform has no version.
        release = f"{declaration.provider['source']} {declaration.provider.get('version', '')}".strip()
        return SourceError(
            item.span, f"{declaration.type} has no argument `{name}` here, in {release}. {hint}"
        )

    def _field(self, field: Field, items: Sequence[syntax.Argument | syntax.Block]) -> py.Code:
        first = items[0]
        blocks = [item for item in items if isinstance(item, syntax.Block)]
        if isinstance(first, syntax.Argument) and not blocks and not field.block:
            want = Want(field.type, self.binding)
            return commented(first, self.translator.field_code(first.value, want, required=field.required))
        body = field.type.innermost_body
        if not body or len(blocks) < len(items):
            form = "a block, without `=`" if body else "an argument, with `=`"
            raise SourceError(first.span, f"Write `{field.name}` as {form}.")
        codes = [commented(block, self._block(block, body, field.type)) for block in blocks]
        if not field.block and all(block.name == "dynamic" for block in blocks):
            return self._unset_if_empty(blocks, codes)
        if len(blocks) == 1 and (field.single or blocks[0].name == "dynamic"):
            return codes[0]
        if field.type.kind == "map":
            if any(block.name == "dynamic" for block in blocks):
                raise SourceError(first.span, f"Cannot convert a dynamic `{field.name}` beside others.")
            return py.Dict({block.labels[0]: code for block, code in zip(blocks, codes, strict=True)})
        if field.single and not any(block.name == "dynamic" for block in blocks):
            raise SourceError(blocks[1].span, f"Only one `{field.name}` block is allowed here.")
        return py.List(codes)

    def _unset_if_empty(self, blocks: Sequence[syntax.Block], codes: Sequence[py.Code]) -> py.Code:
        """Where blocks stand for a list argument, none at all leaves it unset, while `[]` would empty it."""
        sources = [self.translator.code(block.attributes["for_each"].value) for block in blocks]
        lengths: list[py.Code] = [py.Call(api("Fn", "length_of"), [source]) for source in sources]
        total = py.Call(api("Fn", "max"), [py.List(lengths)]) if lengths[1:] else lengths[0]
        items = py.Call(api("Fn", "concat"), [py.List(codes)]) if codes[1:] else codes[0]
        any_given = py.Call(api("Op", "gt"), [total, py.Constant(0)])
        return py.Call(api("Fn", "conditional"), [any_given, items, py.Constant(None)])

    def _block(self, block: syntax.Block, body: Body, type_: Type) -> py.Code:
        if block.name == "dynamic":
            return self._dynamic(block, body, labelled=type_.kind == "map")
        if len(block.labels) != (type_.kind == "map"):
            raise SourceError(
                block.span, f"`{block.name}` takes {'one' if type_.kind == 'map' else 'no'} label."
            )
        return self._struct(block, body)

    def _struct(self, block: syntax.Block, body: Body) -> py.Code:
        keywords = self.keywords(block, body)
        return py.Call(self.binding.struct(body), (), keywords, tall=len(keywords) > 2)

    def _dynamic(self, block: syntax.Block, body: Body, *, labelled: bool) -> py.Code:
        given = block.attributes
        others = [
            item for item in block.items if item.name not in ("for_each", "iterator", "labels", "content")
        ]
        if others or "for_each" not in given or len(block.blocks("content")) != 1:
            raise SourceError(
                block.span, "A dynamic block takes `for_each`, `iterator` and one `content` block."
            )
        iterator = iterator_of(block)
        labels = "".join(given["labels"].value.span.text.split()) if "labels" in given else "[]"
        if labels != (f"[{iterator}.key]" if labelled else "[]"):
            raise SourceError(
                block.span, f"Cannot convert these labels. Only `[{iterator}.key]` is supported."
            )

        items = self.translator.value(given["for_each"].value)
        names = self.translator.scope.names
        key, value = names.claim(f"{iterator}_key"), names.claim(iterator, f"{iterator}_value")
        scope = self.translator.scope
        renamed = {
            **scope.renamed,
            (iterator, "key"): items.key(py.Name(key)),
            (iterator, "value"): items.item(py.Name(value)),
        }
        if items.reference and items.type.kind == "set":
            renamed[iterator, "key"] = renamed[iterator, "value"]  # In a set they are the same.
        inner = attrs.evolve(self, translator=Translator(attrs.evolve(scope, renamed=renamed)))
        content = inner._struct(block.blocks("content")[0], body)
        parameters = [key, value] if py.Name(key) in py.walk(content) else [value]
        function = py.Lambda(parameters, content, f"{iterator}_block", self.binding.struct(body))
        names.release(key)
        names.release(value)
        return py.Call(api("dynamic_items" if parameters[1:] else "dynamic"), [items.code, function])


def _field_name(item: syntax.Argument | syntax.Block) -> str:
    if isinstance(item, syntax.Block) and item.name == "dynamic":
        if len(item.labels) != 1:
            raise SourceError(
                item.span, "A dynamic block takes one label: the name of the blocks that it makes."
            )
        return item.labels[0]
    return item.name
