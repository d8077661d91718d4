from typing import Any

from cloudres_cdktf.runtime import annotations as _t

class DataResource(_t.Resource):
    """Holds a value in state, and replaces itself when `triggers_replace` changes."""

    def __init__(
        self,
        scope: _t.Construct,
        id: str,
        *,
        input: Any = None,
        triggers_replace: Any = None,
        connection: _t.Connection | None = None,
        count: _t.Count | None = None,
        depends_on: _t.DependsOn | None = None,
        for_each: _t.ForEach | None = None,
        lifecycle: _t.Lifecycle | None = None,
        provider: _t.TerraformProvider | None = None,
        provisioners: _t.Provisioners | None = None,
        logical_id: str | None = None,
    ) -> None: ...
    input: Any
    triggers_replace: Any
    @property
    def id(self) -> _t.StringRef: ...
    @property
    def output(self) -> _t.AnyMap: ...
    @property
    def input_input(self) -> Any: ...
    @property
    def triggers_replace_input(self) -> Any: ...
    def reset_input(self) -> None: ...
    def reset_triggers_replace(self) -> None: ...

class DataConfig(_t.Struct):
    """The arguments of a `DataResource`."""

    def __init__(self, *, input: Any = None, triggers_replace: Any = None, **meta_arguments: Any) -> None: ...
    input: Any
    triggers_replace: Any
