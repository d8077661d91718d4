"""Runs every scenario in this process: `python run_scenarios.py PACKAGE [SETTINGS]`.

A scenario is a public function in `scenarios/`, written for `cdktf`. It fills the app that it is given, and
may return what it observed, or a function that says so after synthesis.
Its output lands in the working directory, under `MODULE.FUNCTION/`.
"""

import ast
import importlib
import json
import os
import re
import shutil
import sys
import traceback
import types
import typing
from pathlib import Path

SCENARIOS = Path(__file__).with_name("scenarios")


def scenario_names(core="cdktf"):
    return [
        f"{file.stem}.{statement.name}"
        for file in sorted(SCENARIOS.glob("*.py"))
        if core != "python" or file.stem != "mixing"
        for statement in ast.parse(file.read_text(encoding="utf-8")).body
        if isinstance(statement, ast.FunctionDef) and not statement.name.startswith("_")
    ]


def with_imports_from(package, source):
    replaced = "cdktf" if package == "cdktf" else "(?:cdktf|constructs)"
    source = re.sub(rf"^from {replaced} import", f"from {package} import", source, flags=re.MULTILINE)
    source = source.replace("from cdktf_cdktf_provider_google", "from cloudres_cdktf.providers.google")
    return re.sub(r"^import cdktf$", f"import {package} as cdktf", source, flags=re.MULTILINE)


def sample(name, hint):
    """A value of a type of CDKTF's, as JSON. A struct or a class is a dict whose `$` names it."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is typing.Union:
        return sample(name, arguments[0])
    if hasattr(hint, "__jsii_name_mapping__"):
        hints = typing.get_type_hints(hint.__init__)
        # Terraform has no setting of this spelling.
        keys = [key for key in hint.__jsii_name_mapping__ if key != "storeage_custom_endpoint"]
        return {"$": hint.__name__, **{key: sample(key, hints[key]) for key in keys}}
    if name == "workspaces":
        return {"$": f"Named{'Cloud' if 'Cloud' in hint.__name__ else 'Remote'}Workspace", "name": "Prod"}
    if len(arguments) == 2:
        return {"team": sample(name, arguments[1])}
    if arguments:
        return [sample(name, arguments[0])]
    return {bool: True, int: len(name), float: len(name)}.get(hint, f"The-{name}")


def every_setting(cdktf):
    names = [name for name in cdktf.__all__ if re.fullmatch(r"(?!Swift)\w+BackendConfig", name)]
    return {name.removesuffix("BackendConfig"): sample("", getattr(cdktf, name)) for name in names}


def main(package, settings=None):
    api = importlib.import_module(package)
    if settings:
        shutil.copy(settings, "settings.json")
    else:
        Path("settings.json").write_text(json.dumps(every_setting(api)))
    Path("cdktf.json").write_text('{"language": "python", "app": "python main.py"}')
    modules = {}
    for name in scenario_names(os.environ.get("CLOUDRES_CORE")):
        stem, function = name.split(".")
        Path(name).mkdir()
        try:
            if stem not in modules:
                file = SCENARIOS / f"{stem}.py"
                module = sys.modules[stem] = types.ModuleType(stem)
                source = with_imports_from(package, file.read_text(encoding="utf-8"))
                exec(compile(source, file, "exec"), vars(module))
                modules[stem] = module
            app = api.App(outdir=f"{name}/cdktf.out", stack_traces=False)
            observed = getattr(modules[stem], function)(app)
            app.synth()
            Path(name, "observed.json").write_text(json.dumps(observed() if callable(observed) else observed))
        except Exception:
            Path(name, "error.txt").write_text(traceback.format_exc(), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
