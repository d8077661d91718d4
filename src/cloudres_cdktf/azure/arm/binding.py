"""What the runtime knows of a generated Azure module."""

from __future__ import annotations

from cloudres_cdktf.bindings.shapes import Binding
from cloudres_cdktf.schema.arm_declaration import ArmDeclaration


class ArmBinding(Binding):
    _reader = ArmDeclaration
    declaration: ArmDeclaration
