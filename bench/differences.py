"""Sorts the uses that only one of clangd and refscope gives into kinds.

A kind follows from the text at the place, and from what the other tool records there. The first
rule that fits wins, and what fits none is called unexplained.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from source import Place, directive_at, is_written, line_at, text_before, text_from, word_at

CLASSES = {"class", "struct", "union"}
FUNCTIONS = {"function", "method"}
CONDITIONALS = {"if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "undef"}


class Named(NamedTuple):
    name: str
    kind: str


@dataclass
class Difference:
    symbol: Named
    place: Place
    other_knows_symbol: bool
    other_declares_here: bool
    other_names_here: list[Named]  # the symbols that the other tool has at the place
    is_macro_call: bool  # by either tool, the token is the name of some other macro
    is_implicit: bool = False  # by refscope's roles
    declares_special_member: bool = False  # a constructor or destructor, by clangd's roles

    def is_written(self) -> bool:
        return is_written(self.symbol.name, self.place)

    def namesakes(self) -> set[str]:
        """The kinds of the other tool's symbols of this name at the place."""
        return {other.kind for other in self.other_names_here if other.name == self.symbol.name}

    def mixes_class_and_member(self) -> bool:
        kinds = {self.symbol.kind, *(other.kind for other in self.other_names_here)}
        is_destructor = text_before(self.place).endswith(b"~")
        return bool(kinds & CLASSES) and (is_destructor or "constructor" in kinds)

    def is_in_using_declaration(self) -> bool:
        return bool(re.match(rb"\s*using\s[^=]*;", line_at(self.place.path, self.place.line)))

    def is_member_access(self) -> bool:
        return text_before(self.place).rstrip().endswith((b".", b"->", b"::", b"template"))

    def is_called(self) -> bool:
        return bool(re.match(rb"\w+\s*[(<]", text_from(self.place)))


Rules = list[tuple[str, Callable[[Difference], object]]]

UNWRITTEN: Rules = [
    ("at the call of a macro", lambda it: it.is_macro_call),
    ("constructor or destructor", lambda it: it.symbol.kind in ("constructor", "destructor")),
    ("operator or conversion", lambda it: re.match(r"operator\b", it.symbol.name)),
    ("implicit in refscope", lambda it: it.is_implicit),
    ("under another name", lambda it: word_at(it.place) and it.other_names_here),
    ("at punctuation", lambda it: not word_at(it.place)),
]

WRITTEN_ONLY_IN_CLANGD: Rules = [
    ("refscope lacks the symbol", lambda it: not it.other_knows_symbol),
    ("a declaration to refscope", lambda it: it.other_declares_here),
    ("the declaration of a constructor or destructor", lambda it: it.declares_special_member),
    ("a class against its constructor or destructor", Difference.mixes_class_and_member),
    ("a macro of that name", lambda it: "macro" in it.namesakes()),
    ("another overload", lambda it: it.namesakes() & FUNCTIONS),
    ("another symbol of that name", Difference.namesakes),
    ("in a using-declaration", Difference.is_in_using_declaration),
    ("the class of a pointer to member", lambda it: re.match(rb"\w+::\*", text_from(it.place))),
    ("a member that refscope leaves unresolved", Difference.is_member_access),
    ("a call that refscope leaves unresolved", Difference.is_called),
]

WRITTEN_ONLY_IN_REFSCOPE: Rules = [
    ("in the body of a macro", lambda it: directive_at(it.place) == "define"),
    ("in a conditional or #undef", lambda it: directive_at(it.place) in CONDITIONALS),
    ("a declaration to clangd", lambda it: it.other_declares_here),
    ("a class against its constructor or destructor", Difference.mixes_class_and_member),
    ("another symbol of that name", Difference.namesakes),
    ("in a using-declaration", Difference.is_in_using_declaration),
    ("a macro that clangd does not record", lambda it: it.symbol.kind == "macro"),
    ("a member that clangd leaves unresolved", Difference.is_member_access),
    ("a call that clangd leaves unresolved", Difference.is_called),
]


def kind_of(difference: Difference, written_rules: Rules) -> str:
    rules = written_rules if difference.is_written() else UNWRITTEN
    return next((kind for kind, fits in rules if fits(difference)), "unexplained")
