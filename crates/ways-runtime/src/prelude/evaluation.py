"""`eval`, on the trees that `compile/trees.rs` makes.

`scope` has the variables. `module` is where other names are looked for, or `None` for the builtins alone.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

from _native import __endless__, __look_up__, __parse__, _refuse


def eval(source: str, /, globals: Any = None, locals: Any = None) -> Any:
    """The compiler has a way of its own for `eval(text)`, which sees the caller's variables."""
    tree, names = __parse__(source)
    if names and globals is None:
        _refuse(
            "a name in the text for this `eval`", "call it as `eval(text)`, or pass a dict of the variables"
        )
    scope = {}
    for variables in (globals or (), locals or ()):
        for name in names:
            if name in variables:
                scope[name] = variables[name]
    return _evaluated(tree, scope, None)


@__endless__
def _evaluated(tree: Any, scope: dict[str, Any], module: Any) -> Any:
    if not isinstance(tree, tuple):
        return tree
    kind = tree[0]
    if kind == "name":
        return scope[tree[1]] if tree[1] in scope else __look_up__(module, tree[1])
    if kind == "binary":
        return tree[1](_evaluated(tree[2], scope, module), _evaluated(tree[3], scope, module))
    if kind == "value":
        return tree[1]
    if kind == "compare":
        return _chain_holds(tree, scope, module)
    if kind == "logic":
        for operand in tree[2][:-1]:
            if bool(value := _evaluated(operand, scope, module)) == tree[1]:
                return value
        return _evaluated(tree[2][-1], scope, module)
    if kind == "apply":
        return tree[1](*_all_evaluated(tree[2], scope, module))
    if kind == "call":
        function, arguments = _evaluated(tree[1], scope, module), _all_evaluated(tree[2], scope, module)
        return function(*arguments, **dict(zip(tree[3], _all_evaluated(tree[4], scope, module))))
    if kind == "item":
        return _evaluated(tree[1], scope, module)[_evaluated(tree[2], scope, module)]
    if kind == "dot":
        owner = _evaluated(tree[1], scope, module)
        return __look_up__(owner, tree[2]) if type(owner) is type(sys) else getattr(owner, tree[2])
    if kind == "if":
        return _evaluated(tree[2] if _evaluated(tree[1], scope, module) else tree[3], scope, module)
    if kind == "items":
        return _all_evaluated(tree[1], scope, module)
    if kind == "gather":
        return tree[1](_evaluated(tree[2], scope, module))
    if kind == "for":
        return _stream_of(tree, iter(_evaluated(tree[2], scope, module)), dict(scope), module)
    if kind == "lambda":
        return _function_of(tree[1], tree[2], scope, module)
    raise SyntaxError("can't use starred expression here")


def _all_evaluated(trees: tuple[Any, ...], scope: dict[str, Any], module: Any) -> list[Any]:
    values = []
    for tree in trees:
        if isinstance(tree, tuple) and tree[0] == "star":
            values.extend(_evaluated(tree[1], scope, module))
        else:
            values.append(_evaluated(tree, scope, module))
    return values


def _chain_holds(tree: Any, scope: dict[str, Any], module: Any) -> Any:
    left = _evaluated(tree[1], scope, module)
    for test, operand in zip(tree[2], tree[3]):
        right = _evaluated(operand, scope, module)
        if not ((left in right) == test if isinstance(test, bool) else test(left, right)):
            return False
        left = right
    return True


def _bind(target: Any, value: Any, scope: dict[str, Any]) -> None:
    if isinstance(target, str):
        scope[target] = value
    else:
        scope.update(zip(target, value, strict=True))


def _stream_of(tree: Any, items: Any, scope: dict[str, Any], module: Any) -> Iterator[Any]:
    _, target, _, conditions, inner = tree
    for item in items:
        _bind(target, item, scope)
        if not all(_evaluated(condition, scope, module) for condition in conditions):
            continue
        if inner[0] == "yield":
            yield _evaluated(inner[1], scope, module)
        else:
            yield from _stream_of(inner, _evaluated(inner[2], scope, module), scope, module)


def _function_of(names: tuple[str, ...], body: Any, scope: dict[str, Any], module: Any) -> Any:
    def function(*arguments: Any, **keywords: Any) -> Any:
        given = dict(zip(names, arguments), **keywords)
        if len(arguments) + len(keywords) != len(names) or sorted(given) != sorted(names):
            raise TypeError(f"<lambda>() takes the arguments {', '.join(names)}")
        return _evaluated(body, scope | given, module)

    return function
