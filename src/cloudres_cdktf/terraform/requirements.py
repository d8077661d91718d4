"""Provider sources and version constraints, read as Terraform reads them."""

from __future__ import annotations

import operator
import re

import attrs

from cloudres_cdktf.errors import CloudresError

PUBLIC_REGISTRIES = {"registry.terraform.io": "terraform", "registry.opentofu.org": "opentofu"}
_SOURCE = re.compile(r"(?:(?:(?P<host>\w[\w.-]*(?::\d+)?)/)?(?P<namespace>\w[\w-]*)/)?(?P<type>\w[\w-]*)")
_TERM = re.compile(
    r"\s*(?P<operator>~>|[<>!]=|[<>=]|)\s*(?P<numbers>\d{1,18}(?:\.\d{1,18}){0,2})"
    r"(?P<prerelease>-[\w.-]+)?(?:\+[\w.-]+)?\s*",
    re.ASCII,
)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "~>": operator.ge}


@attrs.frozen
class Requirement:
    """One entry of `required_providers`. An empty constraint allows any release."""

    source: str
    constraint: str = ""

    def __attrs_post_init__(self) -> None:
        if not _SOURCE.fullmatch(self.source):
            raise CloudresError(
                f"{self.source!r} is not a provider source. Write [HOST/][NAMESPACE/]NAME, "
                "such as hashicorp/google."
            )
        if self.constraint and not all(map(_TERM.fullmatch, self.constraint.split(","))):
            raise CloudresError(
                f"{self.constraint!r} is not a version constraint for the provider {self.source}. "
                'Write one such as "6.13.0", "~> 6.13" or ">= 6.0, < 8.0".'
            )

    def __str__(self) -> str:
        return f"{self.source}@{self.constraint}" if self.constraint else self.source

    @property
    def type(self) -> str:
        return self.source.rpartition("/")[2].lower()

    @property
    def canonical_source(self) -> str:
        return canonical_source(self.source)

    @property
    def exact_version(self) -> str | None:
        """The one version that the constraint names, if it does."""
        for term in self._terms():
            if term["operator"] in ("", "="):
                version = ".".join(map(str, _numbers(term))) + (term["prerelease"] or "")
                return version if self.allows(version) else None
        return None

    @property
    def can_be_met(self) -> bool:
        """The oldest version that it allows is one that a term names, the one after that, or the first."""
        named = [_numbers(term) for term in self._terms()]
        versions = [(0, 0, 0), *named, *((major, minor, patch + 1) for major, minor, patch in named)]
        return bool(self.exact_version) or any(self.allows(".".join(map(str, one))) for one in versions)

    def allows(self, version: str) -> bool:
        candidate = _TERM.fullmatch(version)
        if not candidate or candidate["operator"]:
            return False
        terms = self._terms()
        if candidate["prerelease"] and not any(term["operator"] in ("", "=") for term in terms):
            return False
        return all(_meets(candidate, term) for term in terms)

    def _terms(self) -> list[re.Match[str]]:
        return [term for term in map(_TERM.fullmatch, self.constraint.split(",")) if term]


def canonical_source(source: str) -> str:
    """`NAMESPACE/NAME` in lower case, with the host only for a private registry."""
    *host, namespace, name = (source if "/" in source else f"hashicorp/{source}").lower().split("/")
    return "/".join([*(part for part in host if part not in PUBLIC_REGISTRIES), namespace, name])


def is_exact(constraint: str) -> bool:
    """Whether a module's constraint names one version."""
    term = _TERM.fullmatch(constraint)
    return term is not None and term["operator"] in ("", "=")


def version_order(version: str) -> tuple[int, ...]:
    """A sort key for releases."""
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def _numbers(term: re.Match[str]) -> tuple[int, ...]:
    return (*map(int, term["numbers"].split(".")), 0, 0)[:3]


def _meets(candidate: re.Match[str], term: re.Match[str]) -> bool:
    have, want = _numbers(candidate), _numbers(term)
    if term["operator"] in ("", "=", "!="):
        same = (have, candidate["prerelease"]) == (want, term["prerelease"])
        return same != (term["operator"] == "!=")
    fixed = max(term["numbers"].count("."), 1) if term["operator"] == "~>" else 0
    return have[:fixed] == want[:fixed] and bool(_COMPARISONS[term["operator"]](have, want))
