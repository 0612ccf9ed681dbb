"""Reads a JSON list of sources, and prints the names of each, as `Names` in in-place.ts describes them."""

import builtins
import json
import symtable
import sys
import textwrap
from collections.abc import Iterator

GIVEN = {*dir(builtins), "__file__"}


def scopes(table: symtable.SymbolTable, outer: set[str]) -> Iterator[tuple[set[str], set[str]]]:
    """Yields what can be seen in each scope, and what is used there."""
    symbols = table.get_symbols()
    seen = outer | {each.get_name() for each in symbols if each.is_assigned() or each.is_imported() or each.is_parameter()}
    yield seen, {each.get_name() for each in symbols if each.is_referenced() and each.is_global()}
    for child in table.get_children():
        yield from scopes(child, outer if table.get_type() == "class" else seen)


def names(source: str) -> dict[str, object] | None:
    # A snippet may be a few entries of a dictionary.
    for whole in (textwrap.dedent(source), f"{{\n{source}\n}}"):
        try:
            found = list(scopes(symtable.symtable(whole, "snippet", "exec"), set()))
        except SyntaxError:
            continue
        uses = {name for seen, used in found for name in used - seen - GIVEN}
        return {"uses": sorted(uses), "scopes": [sorted(seen) for seen, _ in found]}
    return None


json.dump([names(source) for source in json.load(sys.stdin)], sys.stdout)
