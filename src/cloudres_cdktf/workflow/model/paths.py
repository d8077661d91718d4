"""Between construct paths and the addresses of what has objects, in both directions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product

from cloudres_cdktf.config.addresses import Address, element_of
from cloudres_cdktf.config.blocks import bare, blocks
from cloudres_cdktf.config.naming import Ids as Ids
from cloudres_cdktf.config.naming import logical_id, readable_part
from cloudres_cdktf.workflow.model.stacks import Stack

ASSET_FOLDER = re.compile(r"assets/[\w-]+/")
"""The part of an asset's path that comes from its construct's."""

_HASHED = re.compile(r"(.*)_[0-9A-F]{8}")
_MOST_GUESSES = 2000


def ids_of(stack: Stack, path: str) -> Ids:
    return tuple(path.removeprefix(f"{stack.path}/").split("/"))


def object_paths(stack: Stack) -> dict[str, Ids]:
    """Of each resource and module, by its address."""
    addresses = (block.address for block in blocks(stack.configuration, "resource", "module"))
    return {address: ids_of(stack, stack.constructs[address].path) for address in addresses}


def declared_moves(stack: Stack) -> dict[str, str]:
    """Where the `moved` blocks take each resource or module in the end, by its old address."""
    steps = {}
    for block in stack.all_blocks("moved"):
        old, new = (element_of(str(bare(block.body.get(key)))) for key in ("from", "to"))
        steps[old] = new
    moves = {}
    for old in steps:
        chain = [old]
        while chain[-1] in steps and steps[chain[-1]] not in chain:
            chain.append(steps[chain[-1]])
        moves[old] = chain[-1]
    return moves


def removed_elements(stack: Stack) -> set[str]:
    """Those that `removed` blocks account for."""
    return {element_of(str(bare(block.body.get("from")))) for block in stack.all_blocks("removed")}


def address_at(address: str, ids: Ids) -> str | None:
    """The address that a resource of this type, or a module, has at that path."""
    is_named = any(id != "Default" for id in ids)
    return f"{Address.parse(address).type}.{logical_id(ids)}" if is_named else None


def spellings_of(paths: Iterable[Ids]) -> dict[str, str]:
    """The ids that lose characters in an address, by what is left of them."""
    return {shown: id for ids in paths for id in ids if (shown := readable_part([id])) not in (id, "")}


def recover_path(address: str, like: Sequence[Ids], spellings: Mapping[str, str]) -> Ids:
    """A path that gives this address. The paths in `like` may share its start and its end.

    An address hides some ids and some characters, so each guess is checked against its hash. If none
    fits, the whole name as one id gives the same address too.
    """
    name = Address.parse(address).name
    hashed = _HASHED.fullmatch(name)
    for known in like if hashed else ():
        assert hashed
        for guess in islice(_guesses(hashed[1], known, spellings), _MOST_GUESSES):
            if address_at(address, guess) == address:
                return guess
    return (name,)


def _guesses(readable: str, like: Ids, spellings: Mapping[str, str]) -> Iterator[Ids]:
    """With the least taken from the address first."""
    for width in range(len(like) + 1):
        for start in range(len(like) - width + 1):
            head, tail = like[:start], like[start + width :]
            shown = readable_part(head)
            if not readable.startswith(shown):
                continue
            words = readable.removeprefix(shown).split("_")[bool(shown) :]
            for count in range(len(words) + 1):
                joined = ("_".join(words[:count]),) if count else ()
                if readable_part((*head, *joined, *tail)) != readable:
                    continue
                for middle in _cuts(words[:count]):
                    for respelt in dict.fromkeys([middle, tuple(spellings.get(id, id) for id in middle)]):
                        before = (*head, *respelt)
                        # An address does not show `Resource`, nor an id that the one before ends with.
                        for hidden in ((), ("Resource",), before[-1:]):
                            yield (*before, *hidden, *tail)


def _cuts(words: Sequence[str]) -> Iterator[Ids]:
    """An underscore is either between two ids or within one."""
    for joints in product("_/", repeat=max(len(words) - 1, 0)):
        path = "".join(word + joint for word, joint in zip(words, (*joints, ""), strict=False))
        yield tuple(path.split("/")) if words else ()
