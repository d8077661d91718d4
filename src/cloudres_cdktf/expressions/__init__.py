"""Values on their way to Terraform: references, expressions and exact literals."""

from cloudres_cdktf.expressions import prebuilt  # noqa: F401  # It acts when it is imported.
from cloudres_cdktf.expressions.capture import literal
from cloudres_cdktf.expressions.collections import ListRef, MapRef
from cloudres_cdktf.expressions.flexible import AnyRef, Ref
from cloudres_cdktf.expressions.lazy import Lazy
from cloudres_cdktf.expressions.loops import Dynamic, dynamic, dynamic_items
from cloudres_cdktf.expressions.numbers import NumberRef
from cloudres_cdktf.expressions.references import derive, is_known
from cloudres_cdktf.expressions.strings import StringRef

__all__ = [
    "AnyRef",
    "Dynamic",
    "Lazy",
    "ListRef",
    "MapRef",
    "NumberRef",
    "Ref",
    "StringRef",
    "derive",
    "dynamic",
    "dynamic_items",
    "is_known",
    "literal",
]
