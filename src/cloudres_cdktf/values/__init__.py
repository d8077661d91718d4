"""Values on their way to Terraform: references, expressions and exact literals."""

from cloudres_cdktf.values.capture import literal
from cloudres_cdktf.values.collections import ListRef, MapRef
from cloudres_cdktf.values.flexible import AnyRef, Ref
from cloudres_cdktf.values.loops import Dynamic, dynamic, dynamic_items
from cloudres_cdktf.values.numbers import NumberRef
from cloudres_cdktf.values.references import derive, is_known
from cloudres_cdktf.values.strings import StringRef

__all__ = [
    "AnyRef",
    "Dynamic",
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
