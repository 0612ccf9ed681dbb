"""What `importlib.metadata` sees. Listing packages or their entry points fetches none of them."""

import os
import re
from importlib.metadata import Distribution, DistributionFinder, MetadataPathFinder
from typing import Any

from _warren import machine, packages


def _normalize(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _name_of(found: Any) -> str:  # noqa: ANN401
    return _normalize(found._normalized_name)


class Unfetched(Distribution):
    def __init__(self, package: machine.Message) -> None:
        self._package = package
        self._normalized_name = package["name"].replace("-", "_")

    # The base class computes this from the metadata.
    _normalized_name = ""
    version = property(lambda self: self._package["version"])

    def read_text(self, filename: str) -> str | None:
        if filename != "entry_points.txt":
            return Distribution.from_name(self._package["name"]).read_text(filename)
        scripts = [f"console_scripts {name} = {value}" for name, value in self._package.get("commands", {}).items()]
        entries = (entry.split(" ", 1) for entry in scripts + self._package.get("plugins", []))
        return "".join(f"[{group}]\n{line}\n" for group, line in entries)

    def locate_file(self, path: str | os.PathLike[str]) -> Any:  # noqa: ANN401
        return Distribution.from_name(self._package["name"]).locate_file(path)


def _is_installed(found: Distribution) -> bool:
    if str(found.locate_file("")).rstrip("/") != packages.BUILT_IN_FOLDER:
        return True
    return "bundle" not in packages.installed.get(_name_of(found), {"bundle": None})


def find(context: DistributionFinder.Context | None = None) -> list[Distribution]:
    context = context or DistributionFinder.Context()
    offered = {name: package for name, package in packages.installed.items() if "bundle" in package}
    if packages.SITE_PACKAGES not in context.path:
        offered = {}
    if context.name and _normalize(context.name) in offered:
        packages.fetch(_normalize(context.name))
    found: list[Distribution] = [each for each in MetadataPathFinder.find_distributions(context) if _is_installed(each)]
    if context.name:
        return found
    present = {_name_of(each) for each in found}
    return found + [Unfetched(package) for name, package in offered.items() if name not in present]
