"""`re`, around the two natives of `library/patterns/`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from _native import _library_error, _matches, _pattern

NOFLAG = 0
I = IGNORECASE = 2  # noqa: E741
M = MULTILINE = 8
S = DOTALL = 16
U = UNICODE = 32
X = VERBOSE = 64
A = ASCII = 256
error = PatternError = _library_error("re", "PatternError")

_SEARCH, _MATCH, _FULL_MATCH = 0, 1, 2
_END = 1 << 60
_ESCAPES = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\"))


class Match:
    def __init__(self, pattern: Pattern, string: str, spans: tuple[int, ...]) -> None:
        self.re, self.string, self._spans = pattern, string, spans

    def span(self, group: Any = 0) -> tuple[int, ...]:
        number = self.re.groupindex.get(group, group)
        if number not in range(self.re.groups + 1):
            raise IndexError("no such group")
        return self._spans[2 * number : 2 * number + 2]

    def start(self, group: Any = 0) -> int:
        return self.span(group)[0]

    def end(self, group: Any = 0) -> int:
        return self.span(group)[1]

    def _text(self, group: Any, default: Any) -> Any:
        start, end = self.span(group)
        return default if start < 0 else self.string[start:end]

    def __getitem__(self, group: Any) -> Any:
        return self._text(group, None)

    def group(self, first: Any = 0, *others: Any) -> Any:
        return tuple([self._text(it, None) for it in (first, *others)]) if others else self._text(first, None)

    def groups(self, default: Any = None) -> tuple[Any, ...]:
        return tuple([self._text(group + 1, default) for group in range(self.re.groups)])

    def groupdict(self, default: Any = None) -> dict[str, Any]:
        return {name: self._text(name, default) for name in self.re.groupindex}

    def expand(self, template: str) -> str:
        return self._filled(self.re._template(template))

    def _filled(self, parts: list[Any]) -> str:
        return "".join([part if isinstance(part, str) else self._text(part, "") for part in parts])

    def __repr__(self) -> str:
        return f"<re.Match object; span={self.span()}, match={self.group()!r:.50}>"


class Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self.groups, self.groupindex, self.flags = _pattern(pattern, flags)

    def _first(self, string: str, start: int, end: int, manner: int) -> Match | None:
        for spans in _matches(self.pattern, self.flags, string, start, end, manner, 1):
            return Match(self, string, spans)
        return None

    def _all(self, string: str, start: int, end: int, most: int) -> list[Match]:
        found = _matches(self.pattern, self.flags, string, start, end, _SEARCH, most)
        return [Match(self, string, spans) for spans in found]

    def search(self, string: str, pos: int = 0, endpos: int = _END) -> Match | None:
        return self._first(string, pos, endpos, _SEARCH)

    def match(self, string: str, pos: int = 0, endpos: int = _END) -> Match | None:
        return self._first(string, pos, endpos, _MATCH)

    def fullmatch(self, string: str, pos: int = 0, endpos: int = _END) -> Match | None:
        return self._first(string, pos, endpos, _FULL_MATCH)

    def finditer(self, string: str, pos: int = 0, endpos: int = _END) -> Iterator[Match]:
        return iter(self._all(string, pos, endpos, 0))

    def findall(self, string: str, pos: int = 0, endpos: int = _END) -> list[Any]:
        found = self._all(string, pos, endpos, 0)
        return [it.groups("") if self.groups > 1 else it._text(self.groups, "") for it in found]

    def split(self, string: str, maxsplit: int = 0) -> list[Any]:
        pieces, at = [], 0
        for found in self._all(string, 0, _END, maxsplit):
            pieces += [string[at : found.start()], *found.groups()]
            at = found.end()
        return [*pieces, string[at:]]

    def subn(self, repl: Any, string: str, count: int = 0) -> tuple[str, int]:
        parts = None if callable(repl) else self._template(repl)
        pieces, at = [], 0
        for found in self._all(string, 0, _END, count):
            pieces += [
                string[at : found.start()],
                repl(found) or "" if parts is None else found._filled(parts),
            ]
            at = found.end()
        return "".join(pieces) + string[at:], len(pieces) // 2

    def sub(self, repl: Any, string: str, count: int = 0) -> str:
        return self.subn(repl, string, count)[0]

    def _template(self, template: str) -> list[Any]:
        """Its texts, and the numbers of its groups."""
        if "\\" not in template:
            return [template]
        code = r"\\(?:(0[0-7]{0,2}|[0-3][0-7]{2})|([0-9]{1,2})|g<(\w+)>|(.?))|[^\\]+"
        return [self._template_part(found) for found in finditer(code, template, DOTALL)]

    def _template_part(self, found: Match) -> Any:
        octal, number, name, letter = found.groups()
        if octal:
            return chr(int(octal, 8))
        if number or name:
            group = int(number or name) if (number or name).isdigit() else self.groupindex.get(name)
            if group is None:
                raise IndexError(f"unknown group name {name!r}")
            if group > self.groups:
                raise error(f"invalid group reference {group}")
            return group
        if letter == "" or letter not in (None, *_ESCAPES) and letter.isascii() and letter.isalpha():
            raise error(f"bad escape \\{letter}")
        return _ESCAPES.get(letter, found.group())

    def __repr__(self) -> str:
        names = {"IGNORECASE": I, "MULTILINE": M, "DOTALL": S, "VERBOSE": X, "ASCII": A}
        flags = "|".join([f"re.{name}" for name, flag in names.items() if self.flags & flag])
        return f"re.compile({self.pattern!r}{', ' * bool(flags)}{flags})"


def compile(pattern: Any, flags: int = 0) -> Pattern:
    if not isinstance(pattern, Pattern):
        return Pattern(pattern, flags)
    if flags:
        raise ValueError("cannot process flags argument with a compiled pattern")
    return pattern


def search(pattern: Any, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).search(string)


def match(pattern: Any, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).match(string)


def fullmatch(pattern: Any, string: str, flags: int = 0) -> Match | None:
    return compile(pattern, flags).fullmatch(string)


def finditer(pattern: Any, string: str, flags: int = 0) -> Iterator[Match]:
    return compile(pattern, flags).finditer(string)


def findall(pattern: Any, string: str, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).findall(string)


def split(pattern: Any, string: str, maxsplit: int = 0, flags: int = 0) -> list[Any]:
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> str:
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> tuple[str, int]:
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern: str) -> str:
    return "".join(["\\" + it if it in "()[]{}?*+-|^$\\.&~# \t\n\r\v\f" else it for it in pattern])


def purge() -> None:
    pass
