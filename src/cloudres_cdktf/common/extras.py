"""The libraries that only one feature needs, which a plain install leaves out."""

from importlib.util import find_spec

from cloudres_cdktf.errors import CloudresError


def require_extra(extra: str, library: str, feature: str) -> None:
    if not find_spec(library):
        raise CloudresError(
            f'`{feature}` needs an extra: run `pip install "PATH/TO/cloudres-cdktf[{extra}]"`, '
            "with the folder or the wheel that you installed from."
        )
