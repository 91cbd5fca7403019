"""Rewrites of a puzzle that must not change its answer."""

import ast
import itertools
from random import Random

MIRRORS: dict[type, type] = {ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE}
MIRRORS |= {ast.Eq: ast.Eq, ast.NotEq: ast.NotEq}

SPLITTER = """
_turn = 0
def _choose(options):
    nonlocal _turn
    first = value = choose(options)
    _turn += 1
    if _turn == {turn}:
        while isinstance(first, (tuple, list)) and first:
            first = first[0]
        require((first % 2 == 0 if isinstance(first, int) else len(str(first).strip("HRa")) == 1) == {side})
    return value
"""


def code(template: str, **parts: ast.AST) -> list[ast.stmt]:
    return ast.parse(template.format(**{name: f"({ast.unparse(part)})" for name, part in parts.items()})).body


def expression(template: str, **parts: ast.AST) -> ast.expr:
    (statement,) = code(template, **parts)
    assert isinstance(statement, ast.Expr)
    return statement.value


def argument(node: ast.AST, *names: str) -> ast.expr | None:
    """What is passed, if this calls one of the names with one argument."""
    match node:
        case ast.Call(func=ast.Name(id=name), args=[only], keywords=[]) if name in names:
            return None if isinstance(only, ast.Starred) else only
    return None


def has(node: ast.AST, *kinds: type) -> bool:
    return any(isinstance(inner, kinds) for inner in ast.walk(node))


class Rewrite(ast.NodeTransformer):
    """Takes about every second chance that it gets inside a function."""

    def __init__(self, random: Random) -> None:
        self.random, self.names, self.is_in_function = random, itertools.count(), False

    def visit(self, node: ast.AST) -> ast.AST | list[ast.stmt]:
        was_in_function = self.is_in_function
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self.is_in_function = isinstance(node, ast.FunctionDef)
        node, self.is_in_function = self.generic_visit(node), was_in_function
        return self.is_in_function and self.random.random() < 0.6 and self.other(node) or node

    def other(self, node: ast.AST) -> ast.AST | list[ast.stmt] | None:
        raise NotImplementedError


class Spelling(Rewrite):
    def other(self, node: ast.AST) -> ast.AST | list[ast.stmt] | None:
        match node:
            case ast.Expr(value=call) if clue := argument(call, "require"):
                return self.clue(clue)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.ListComp() as items):
                return self.loops(items, "_all = []", "_all.append({item})", f"{name} = _all")
            case ast.Assign(targets=[ast.Name(id=name)], value=call) if items := argument(call, "sum"):
                return self.loops(items, "_sum = 0", "_sum = _sum + {item}", f"{name} = _sum")
            case ast.If(orelse=[_, *_]):
                return ast.If(ast.UnaryOp(ast.Not(), node.test), node.orelse, node.body)
            case ast.Compare(ops=[op], comparators=[right]) if type(op) in MIRRORS:
                if not all(has(side, ast.Call, ast.NamedExpr) for side in (node.left, right)):
                    return ast.Compare(right, [MIRRORS[type(op)]()], [node.left])
            case ast.Call(func=ast.Name(id="all" | "any" as word), args=[ast.GeneratorExp() as items]):
                items.elt = ast.UnaryOp(ast.Not(), items.elt)
                return expression("not any{items}" if word == "all" else "not all{items}", items=items)
        return None

    def clue(self, clue: ast.expr) -> list[ast.stmt] | None:
        if isinstance(clue, ast.BoolOp) and isinstance(clue.op, ast.And):
            return [line for part in clue.values for line in code("require({part})", part=part)]
        if isinstance(items := argument(clue, "all"), ast.GeneratorExp):
            return self.loops(items, "", "require({item})", "")
        return code("if not {clue}: require(False)", clue=clue)

    def loops(self, items: ast.expr, before: str, each: str, after: str) -> list[ast.stmt] | None:
        """A comprehension as statements. Its variables get new names, since they no longer have a scope."""
        if not isinstance(items, ast.ListComp | ast.GeneratorExp) or has(items, ast.Lambda):
            return None
        targets = [node for loop in items.generators for node in ast.walk(loop.target)]
        own, suffix = {node.id for node in targets if isinstance(node, ast.Name)}, f"_{next(self.names)}"
        outside = set(ast.walk(items.generators[0].iter))
        for node in ast.walk(items):
            if isinstance(node, ast.Name) and node.id in own and node not in outside:
                node.id += suffix
        body = code(each, item=items.elt)
        for loop in reversed(items.generators):
            for test in reversed(loop.ifs):
                body = [ast.If(test, body, [])]
            body = [ast.For(loop.target, loop.iter, body, [], lineno=0)]
        return code(before) + body + code(after)


class Renaming(Rewrite):
    """The options of a pick go by other names, or come in another order."""

    def other(self, node: ast.AST) -> ast.AST | None:
        options = argument(node, "choose", "chance")
        if not isinstance(node, ast.Call) or options is None:
            return None
        match options:
            case ast.Call(func=ast.Name(id="range"), args=[*bounds]) if 1 <= len(bounds) <= 2:
                low, high = [ast.Constant(0), *bounds][-2:]
                forms = [
                    "{high} - 1 - {pick}(range({high} - {low}))",
                    "{pick}(range({low} + 7, {high} + 7)) - 7",
                ]
                if not any(has(bound, ast.Call, ast.Starred) for bound in bounds):
                    return expression(self.random.choice(forms), pick=node.func, low=low, high=high)
            case ast.List(elts=[_, *_] as items) | ast.Tuple(elts=[_, *_] as items):
                if not has(options, ast.Call, ast.Starred):
                    self.random.shuffle(items)
                    by_place = f"{{options}}[{{pick}}(range({len(items)}))]"
                    return expression(by_place, pick=node.func, options=options)
            case ast.Constant(value=str(letters)):
                options.value = "".join(self.random.sample(letters, len(letters)))
                return node
            case ast.Call(func=ast.Name(id="permutations" | "product"), args=[first, *_]):
                if not isinstance(first, ast.Starred):
                    options.args[0] = expression("list({first})[::-1]", first=first)
                    return node
            case (
                ast.Name() | ast.ListComp() | ast.Subscript() | ast.Call(func=ast.Name(id="range" | "sorted"))
            ):
                return expression("{pick}(list({options})[::-1])", pick=node.func, options=options)
        return None


def rewritten(source: str, kind: type[Rewrite], random: Random) -> str | None:
    """`None` if nothing has changed."""
    tree = ast.parse(source)
    before = ast.unparse(tree)
    kind(random).visit(tree)
    after = ast.unparse(ast.fix_missing_locations(tree))
    return None if after == before else "from ways import require\n" + after


class Half(ast.NodeTransformer):
    """A run that ends before the pick counts for one side only."""

    def __init__(self, last_clue: str) -> None:
        self.last_clue, self.has_picks = last_clue, False

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        self.has_picks |= node.id == "choose"
        return ast.Name("_choose") if node.id == "choose" else node

    def visit_Return(self, node: ast.Return) -> list[ast.stmt]:
        result = self.visit(node.value or ast.Constant(None))
        return code(f"_result = {{result}}\n{self.last_clue}\nreturn _result", result=result)


def half(source: str, name: str, turn: int, side: bool) -> str | None:
    """The ways in which that pick of the puzzle's own function falls on that side."""
    tree = ast.parse(source)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    marked = [it for it in functions if "puzzle" in map(ast.unparse, it.decorator_list)]
    puzzle = next((it for it in marked if name in ("", it.name)), None)
    if not puzzle or any(isinstance(it, ast.Name) and it.id == puzzle.name for it in ast.walk(tree)):
        return None
    halver = Half(f"require({side} or _turn >= {turn})")
    body = ast.Module([*puzzle.body, ast.Return(None)], [])
    halver.visit(body)
    puzzle.body = ast.parse(SPLITTER.format(turn=turn, side=side)).body + body.body
    text = "from ways import require\n" + ast.unparse(ast.fix_missing_locations(tree))
    return text if halver.has_picks else None
