"""What the runtime knows of a generated Azure module."""

from __future__ import annotations

from cloudres_cdktf.azure.arm.declaration import ArmDeclaration
from cloudres_cdktf.bindings.shapes import Binding


class ArmBinding(Binding):
    _reader = ArmDeclaration
    declaration: ArmDeclaration
