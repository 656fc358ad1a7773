"""Reads a Python file into the expressions of `syntax`."""

import ast
import warnings
from collections.abc import Sequence

from ...model.resource import SourceLine
from . import syntax
from .syntax import EVERYWHERE, NOT_UNDERSTOOD, Expression, Module, Scope, WriteKind

_POSITIONS_PER_LINE = 1 << 20


def read_python(file: str, text: str) -> Module:
    """The module is empty if this version of Python cannot parse the file."""
    module = Module(Scope(file, name=file))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # a warning would quote the program's source
            tree = ast.parse(text)
    except (SyntaxError, ValueError):
        return module
    _Reader(module, module.scope).read_block(tree.body, EVERYWHERE)
    return module


def _start(node: ast.stmt | ast.expr) -> int:
    return node.lineno * _POSITIONS_PER_LINE + node.col_offset


def _end(node: ast.stmt | ast.expr) -> int:
    return (node.end_lineno or node.lineno) * _POSITIONS_PER_LINE + (node.end_col_offset or 0)


class _Reader:
    """Reads the code of one scope."""

    def __init__(self, module: Module, scope: Scope) -> None:
        self._module = module
        self._scope = scope

    def read_block(self, statements: Sequence[ast.stmt], block: range | None = None) -> None:
        for statement in statements:
            self._read_statement(statement, block or range(_start(statements[0]), _end(statements[-1])))
            if isinstance(statement, (ast.Return, ast.Raise)):
                break

    def _read_statement(self, node: ast.stmt, block: range) -> None:
        match node:
            case ast.Assign(targets, value):
                expression = self._read(value)
                for each in targets:
                    self._assign(each, expression, _end(node), block)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._read(value), _end(node), block)
            case ast.AugAssign(target, _, value):
                self._scope.add(self._read(target), self._read(value), self._place(node), _end(node))
            case ast.Return(ast.expr() as value) | ast.Expr(ast.Yield(ast.expr() as value)):
                self._scope.returns.append(self._read(value))
            case ast.Expr(value):
                self._read(value)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                function = self._open_function(node.name, node.args)
                function.read_block(node.body, EVERYWHERE)
                self._define(node.name, function._scope, _end(node), block)
            case ast.ClassDef():
                scope = Scope(self._scope.file, self._scope, node.name, is_class=True)
                _Reader(self._module, scope).read_block(node.body, EVERYWHERE)
            case ast.Import() | ast.ImportFrom():
                self._read_import(node, block)
            case _:
                self._read_compound(node, block)

    def _read_compound(self, node: ast.stmt, block: range) -> None:
        match node:
            case ast.If(ast.Constant(condition), body, otherwise):
                self.read_block(body if condition else otherwise, block)
            case ast.If(_, body, otherwise) | ast.While(_, body, otherwise):
                self.read_block(body)
                self.read_block(otherwise)
            case ast.For(target, collection, body):
                loop = range(_start(node), _end(node))
                self._assign(target, syntax.Element(self._read(collection)), _end(collection), loop)
                self.read_block(body)
            case ast.With(items, body):
                for item in items:
                    if item.optional_vars:
                        self._assign(item.optional_vars, self._read(item.context_expr), _end(item.context_expr), block)
                self.read_block(body, block)
            case ast.Try(body, handlers, otherwise, last):
                for part in (body, *(handler.body for handler in handlers), otherwise, last):
                    self.read_block(part)
            case ast.Match(_, cases):
                for case in cases:
                    self.read_block(case.body)

    def _read_import(self, node: ast.Import | ast.ImportFrom, block: range) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                module = alias.name if alias.asname else alias.name.partition(".")[0]
                self._define(alias.asname or module, syntax.Import(module), _end(node), block)
                continue
            package = syntax.Import("." * node.level + (node.module or ""))
            if alias.name == "*":
                self._module.star_imports.append(package)
            else:
                self._define(alias.asname or alias.name, syntax.Member(package, alias.name), _end(node), block)

    def _define(self, name: str, value: Expression, position: int, block: range) -> None:
        kind = WriteKind.ASSIGNS if self._scope.name else WriteKind.DECLARES
        self._scope.write(f"this.{name}" if self._scope.is_class else name, kind, value, position, block)

    def _assign(self, target: ast.expr, value: Expression, position: int, block: range) -> None:
        match target:
            case ast.Name(name):
                self._define(name, value, position, block)
            case ast.Tuple(parts) | ast.List(parts):
                for index, part in enumerate(parts):
                    self._assign(part, syntax.Member(value, str(index)), position, block)
            case _:
                self._scope.assign(self._read(target), value, self._place(target), position, block)

    def _open_function(self, name: str, parameters: ast.arguments) -> "_Reader":
        """Makes a function's scope with its parameters, and returns the reader for its body."""
        scope = Scope(self._scope.file, self._scope, name)
        self._module.functions.append(scope)
        positional = [each.arg for each in (*parameters.posonlyargs, *parameters.args)]
        by_keyword = [each.arg for each in parameters.kwonlyargs]
        defaults: dict[str, ast.expr | None] = dict(zip(by_keyword, parameters.kw_defaults, strict=True))
        defaults.update(zip(reversed(positional), reversed(parameters.defaults), strict=False))
        indexes = {each: index for index, each in enumerate(each for each in positional if each not in ("self", "cls"))}
        for parameter in (*indexes, *by_keyword):
            value: Expression = syntax.Argument(indexes.get(parameter), parameter)
            if default := defaults.get(parameter):
                value = syntax.Fallback(value, self._read(default))
            scope.write(parameter, WriteKind.DECLARES, value, 0)
        if parameters.vararg:
            scope.write(parameters.vararg.arg, WriteKind.DECLARES, NOT_UNDERSTOOD, 0)
        if parameters.kwarg:
            scope.write(parameters.kwarg.arg, WriteKind.DECLARES, syntax.Argument(None), 0)
        return _Reader(self._module, scope)

    def _read(self, node: ast.expr) -> Expression:
        match node:
            case ast.Constant(None):
                return syntax.Either([])
            case ast.Constant(str() | int() | float() as value) if not isinstance(value, bool):
                return syntax.Literal(str(value), self._place(node))
            case ast.JoinedStr(parts):
                text = "".join(str(part.value) if isinstance(part, ast.Constant) else "_" for part in parts)
                return syntax.Literal(text, self._place(node), is_template=True)
            case ast.Name(name):
                return syntax.Name(name, _start(node))
            case ast.Attribute(ast.Name("self" | "cls"), name):
                return syntax.Name(f"this.{name}", _start(node))
            case ast.Attribute(owner, name):
                return syntax.Member(self._read(owner), name)
            case ast.Subscript(owner, key):
                is_slice = isinstance(key, ast.Slice)
                return self._read(owner) if is_slice else syntax.Member(self._read(owner), self._read(key))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return syntax.ListOf([self._read(item) for item in items])
            case ast.Starred(inner):
                return syntax.Spread(self._read(inner))
            case ast.Await(inner):
                return self._read(inner)
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                return syntax.MapOf([self._entry(self._read(key) if key else None, each) for key, each in pairs])
            case ast.IfExp(_, first, second):
                return syntax.Either([self._read(first), self._read(second)])
            case ast.BoolOp(operator, [*firsts, last]):
                result = self._read(last)
                for first in reversed(firsts) if isinstance(operator, ast.Or) else ():
                    result = syntax.Fallback(self._read(first), result)
                return result
            case ast.BinOp(left, _, right):
                return syntax.Joined([self._read(left), self._read(right)])
            case ast.Lambda(parameters, body):
                function = self._open_function("", parameters)
                function._scope.returns.append(function._read(body))
                return function._scope
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._read_comprehension(node)
            case ast.Call():
                return self._read_call(node)
        return NOT_UNDERSTOOD

    def _read_comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Expression:
        """Reads it as a function that is called at once, since its variables are its own."""
        inner = _Reader(self._module, Scope(self._scope.file, self._scope))
        for index, loop in enumerate(node.generators):
            collection = inner._read(loop.iter) if index else syntax.Argument(0)
            inner._assign(loop.target, syntax.Element(collection), 0, EVERYWHERE)
        if isinstance(node, ast.DictComp):
            inner._scope.returns.append(syntax.MapOf([inner._entry(inner._read(node.key), node.value)]))
        else:
            inner._scope.returns.append(syntax.ListOf([inner._read(node.elt)]))
        call = syntax.Call(inner._scope, [self._read(node.generators[0].iter)], syntax.MapOf([]), self._scope, range(0))
        inner._scope.given_to = call
        return call

    def _read_call(self, node: ast.Call) -> Expression:
        callee = self._read(node.func)
        arguments = [self._read(each) for each in node.args]
        keywords = [
            self._entry(syntax.Literal(each.arg, self._place(each)) if each.arg else None, each.value)
            for each in sorted(node.keywords, key=lambda each: bool(each.arg))  # `**more` cannot override a keyword
        ]
        lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        call = syntax.Call(callee, arguments, syntax.MapOf(keywords), self._scope, lines)
        return self._module.record_call(call, node.func.end_lineno or node.lineno, _end(node))

    def _entry(self, key: Expression | None, value: ast.expr) -> syntax.Entry | syntax.Spread:
        return syntax.Entry(key, self._read(value)) if key else syntax.Spread(self._read(value))

    def _place(self, node: ast.stmt | ast.expr | ast.keyword) -> SourceLine:
        return SourceLine(self._scope.file, node.lineno)
