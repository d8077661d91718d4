"""The core's remaining sources of tokens, giving references that calculate and refuse as ours do."""

from __future__ import annotations

from typing import Any

import jsii

from cloudres_cdktf.expressions import Ref
from cloudres_cdktf.expressions.casts import Token
from cloudres_cdktf.expressions.flexible import TextRef
from cloudres_cdktf.hosts.core import core
from cloudres_cdktf.schema.model import BOOL, DYNAMIC


class _Outputs:
    def get(self, output: str) -> Ref:
        return Token.as_any(jsii.invoke(self, "get", [output]))

    def get_string(self, output: str) -> str:
        return TextRef(DYNAMIC, self.get(output)._expression)

    def get_number(self, output: str) -> float:
        return Token.as_number(self.get(output))

    def get_boolean(self, output: str) -> Ref:
        return Ref(BOOL, self.get(output)._expression)

    def get_list(self, output: str) -> list[str]:
        return Token.as_list(self.get(output))


class DataTerraformRemoteState(_Outputs, core.DataTerraformRemoteState):
    pass


class DataTerraformRemoteStateAzurerm(_Outputs, core.DataTerraformRemoteStateAzurerm):
    pass


class DataTerraformRemoteStateConsul(_Outputs, core.DataTerraformRemoteStateConsul):
    pass


class DataTerraformRemoteStateCos(_Outputs, core.DataTerraformRemoteStateCos):
    pass


class DataTerraformRemoteStateGcs(_Outputs, core.DataTerraformRemoteStateGcs):
    pass


class DataTerraformRemoteStateHttp(_Outputs, core.DataTerraformRemoteStateHttp):
    pass


class DataTerraformRemoteStateLocal(_Outputs, core.DataTerraformRemoteStateLocal):
    pass


class DataTerraformRemoteStateOss(_Outputs, core.DataTerraformRemoteStateOss):
    pass


class DataTerraformRemoteStatePg(_Outputs, core.DataTerraformRemoteStatePg):
    pass


class DataTerraformRemoteStateS3(_Outputs, core.DataTerraformRemoteStateS3):
    pass


class DataTerraformRemoteStateSwift(_Outputs, core.DataTerraformRemoteStateSwift):
    pass


class TerraformSelf(core.TerraformSelf):
    @classmethod
    def get_any(cls, key: str) -> Any:
        return Token.as_any(super().get_any(key))

    @classmethod
    def get_string(cls, key: str) -> str:
        return Token.as_string(super().get_string(key))

    @classmethod
    def get_number(cls, key: str) -> float:
        return Token.as_number(super().get_number(key))


class Lazy(core.Lazy):
    @classmethod
    def any_value(cls, producer: core.IAnyProducer, **options: Any) -> Ref:
        return Token.as_any(super().any_value(producer, **options))

    @classmethod
    def string_value(cls, producer: core.IStringProducer, **options: Any) -> str:
        return Token.as_string(super().string_value(producer, **options))

    @classmethod
    def number_value(cls, producer: core.INumberProducer) -> float:
        return Token.as_number(super().number_value(producer))

    @classmethod
    def list_value(cls, producer: core.IListProducer, **options: Any) -> list[str]:
        return Token.as_list(super().list_value(producer, **options))
