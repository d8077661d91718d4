"""Puts the fragments of a stack's elements together into its Terraform JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from cloudres_cdktf.config.blocks import COMMENT
from cloudres_cdktf.hosts import host
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.tree.base.element import is_ours
from cloudres_cdktf.tree.base.overrides import merged
from cloudres_cdktf.tree.base.places import Place, context, place_of
from cloudres_cdktf.tree.base.sites import renderer_for


class Assembly:
    """One writing of one stack, in which each element is rendered once."""

    def __init__(self, stack: Any, *, may_link: bool) -> None:
        self._place = place_of(stack)
        self._renderer = renderer_for(stack, may_link=may_link)
        self._rendered: dict[int, tuple[Any, Any]] = {}

    def render(self, elements: Sequence[Any]) -> None:
        """Linking may add elements, to this stack and to others, and then this is called again."""
        rendered, json = self._rendered, self._renderer.json
        foreign = []
        for element in elements:
            if id(element) in rendered:
                continue
            if is_ours(element):
                metadata = element._written_metadata()
                rendered[id(element)] = metadata and json(metadata), json(element._written_fragment())
            else:
                foreign.append(element)
        if foreign:
            fragments = host.fragments(foreign, self._place.stack, self._renderer.site.may_link)
            rendered.update(zip(map(id, foreign), fragments, strict=True))
        self.overridden({})

    def configuration(self, elements: Sequence[Any]) -> dict[str, Any]:
        """It takes the fragments apart, so it can be asked once."""
        self.render(elements)
        stack = self._place.stack
        metadata = {"backend": "local", "stackName": self._place.name}
        if (version := context(stack, "cdktfVersion")) is not None:
            metadata["version"] = version
        if stack._override_tree:
            _absorb(metadata, {"overrides": {"stack": list(stack._override_tree)}})
        outputs: dict[str, Any] = {}
        configuration = {COMMENT: {"metadata": metadata, "outputs": outputs}}
        for element in elements:
            own_metadata, fragment = self._rendered.pop(id(element))
            _absorb(metadata, own_metadata)
            _absorb(configuration, fragment)
            if isinstance(element, core.TerraformOutput):
                _absorb(outputs, _nested(place_of(element), element.friendly_unique_id))
        return self.overridden(configuration)

    def fragment(self, element: Any) -> dict[str, Any]:
        self.render([element])
        fragment: dict[str, Any] = self._rendered.pop(id(element))[1]
        return fragment

    def overridden(self, configuration: dict[str, Any], *sections: str) -> dict[str, Any]:
        overrides = getattr(self._place.stack, "_override_tree", {})
        chosen = {key: value for key, value in overrides.items() if key in sections or not sections}
        result: dict[str, Any] = merged(configuration, chosen, self._place.path, self._renderer.json)
        return result


def elements_of(stack: Any) -> list[Any]:
    constructs = host.survey(stack).constructs
    home = place_of(stack)
    return [
        found
        for found in constructs
        if isinstance(found, core.TerraformElement) and place_of(found).home is home
    ]


def backend_configuration(backend: Any) -> dict[str, Any]:
    """The `terraform` section of the backend's stack, as far as the backend goes."""
    assembly = Assembly(place_of(backend).stack, may_link=False)
    fragment = assembly.fragment(backend)
    is_local = "local" in fragment.get("terraform", {}).get("backend", {})
    configuration = assembly.overridden(fragment, "terraform")
    if is_local:
        drop_replaced_backend(configuration)
    return configuration


def drop_replaced_backend(configuration: dict[str, Any]) -> bool:
    """A backend that is given as an override stands in for the local one."""
    terraform = configuration.get("terraform")
    if not (isinstance(terraform, dict) and isinstance(backends := terraform.get("backend"), dict)):
        return False
    if "local" not in backends or (len(backends) == 1 and "cloud" not in terraform):
        return False
    del backends["local"]
    if not backends:
        del terraform["backend"]
    return True


def _absorb(target: dict[str, Any], source: dict[str, Any]) -> None:
    for key, value in source.items():
        earlier = target.get(key)
        if type(earlier) is dict and type(value) is dict:
            _absorb(earlier, value)
        elif type(earlier) is list and type(value) is list:
            earlier += value
        else:
            target[key] = value


def _nested(place: Place, value: Any) -> Any:
    for id in reversed(place.path.split("/")):
        value = {id: value}
    return value
