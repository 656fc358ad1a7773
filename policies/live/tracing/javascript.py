"""Reads JavaScript, TypeScript or JSON into the expressions of `syntax`. What it does not know is `NOT_UNDERSTOOD`.

Go is read with it too, which is enough for its calls, its literals and its plain variables.
"""

from ...model.resource import SourceLine
from . import syntax
from .syntax import EVERYWHERE, NOT_UNDERSTOOD, Expression, Module, Scope, WriteKind
from .tokens import Token, Tokens, cut_into_tokens, find, split, split_statements

_MODIFIERS = ("export", "declare", "abstract", "async", "public", "private", "protected", "static", "readonly")
_PREFIXES = ("new", "await", "async", "&")
_CONTROL = ("if", "else", "for", "while", "do", "switch", "try", "catch", "finally")
_FUNCTION = ("function", "func")


def read_javascript(file: str, text: str) -> Module:
    module = Module(Scope(file, name=file))
    _Reader(module, module.scope).read_block(cut_into_tokens(text), EVERYWHERE)
    return module


def read_json(text: str, start: SourceLine) -> Expression:
    """Reads a data file, or the JSON within a string, which may have placeholders."""
    module = Module(Scope(start.file, name=start.file))
    return _Reader(module, module.scope).read(cut_into_tokens(text, start.line))


def _without(tokens: Tokens, leading: tuple[str, ...]) -> Tokens:
    while len(tokens) > 1 and tokens[0].text in leading and tokens[1].text not in (":", "=", "."):
        tokens = tokens[1:]
    return tokens


class _Reader:
    """Reads the code of one scope."""

    def __init__(self, module: Module, scope: Scope) -> None:
        self._module = module
        self._scope = scope

    def read_block(self, tokens: Tokens, block: range) -> None:
        for statement in split_statements(tokens):
            if self._scope.is_class:
                self._read_class_member(_without(statement, _MODIFIERS))
            else:
                self._read_statement(statement, block)

    def _read_statement(self, written: Tokens, block: range) -> None:
        if not written:
            return
        if written[0].text in ("import", "export") and find(written, "from") == len(written) - 2:
            self._read_import(written)
            return
        first, *rest = tokens = _without(written, _MODIFIERS)
        if first.text in ("const", "let", "var"):
            for declaration in filter(None, split(rest)):
                value = self.read(declaration[find(declaration, "=") + 1 :], name=declaration[0].text)
                self._declare(declaration[0], value, declaration[-1].end, block)
        elif first.text in _FUNCTION and rest:
            self._declare(rest[0], self.read(tokens, name=rest[0].text), first.start, block)
        elif first.text == "class" and rest:
            scope = Scope(self._scope.file, self._scope, rest[0].text, is_class=True)
            _Reader(self._module, scope).read_block(rest[-1].inner, EVERYWHERE)
        elif first.text == "return":
            self._scope.returns.append(self.read(rest))
        elif first.text == "default" and written[0].text == "export":
            self._declare(first, self.read(rest, name="default"), tokens[-1].end, block)
        elif first.text in ("case", "default"):
            self._read_statement(rest[find(rest, ":") + 1 :], range(first.start, tokens[-1].end))
        elif first.text in _CONTROL:
            self._read_control(tokens)
        elif first.text == "{" and written[0].text != "export":
            self.read_block(first.inner, range(first.start, first.end))
        elif first.text not in ("interface", "type", "enum"):
            self._read_assignment(tokens, block)

    def _read_control(self, tokens: Tokens) -> None:
        """Reads a condition or a loop, and the statements that it governs."""
        keyword, *body = tokens
        block = range(keyword.start, tokens[-1].end)
        head = body.pop(0).inner if body and body[0].text == "(" else []
        if keyword.text == "for" and (index := find(head, "of", "in")) in range(1, len(head)):
            self._declare(head[index - 1], syntax.Element(self.read(head[index + 1 :])), head[-1].end, block)
        otherwise = find(body, "else")
        if [each.text for each in head] != ["false"]:
            self._read_statement(body[:otherwise], block)
        if rest := body[otherwise + 1 :]:
            self._read_statement(rest, range(rest[0].start, block.stop))

    def _read_assignment(self, tokens: Tokens, block: range) -> None:
        """Reads an assignment, or an expression that stands alone."""
        index = find(tokens, "=", ":=", "+=", "??=", "||=")
        if index in (0, len(tokens)):
            self.read(tokens)
            return
        target, value = self.read(tokens[:index]), self.read(tokens[index + 1 :])
        place, end = self._place(tokens[index - 1]), tokens[-1].end
        match [each.text for each in tokens[:index]]:
            case ["module", ".", "exports"]:
                self._scope.write("default", WriteKind.DECLARES, value, end)
            case ["exports", ".", name] | ["module", ".", "exports", ".", name]:
                self._scope.write(name, WriteKind.DECLARES, value, end)
            case _ if tokens[index].text in ("=", ":="):
                self._scope.assign(target, value, place, end, block)
            case _:
                self._scope.add(target, value, place, end)

    def _read_import(self, tokens: Tokens) -> None:
        module = syntax.Import(tokens[-1].text[1:-1])
        for clause in filter(None, split(tokens[1:-2])):
            if clause[0].text == "{":
                for names in filter(None, split(clause[0].inner)):
                    self._declare(names[-1], syntax.Member(module, names[0].text), 0, EVERYWHERE)
            elif clause[-1].text == "*":
                self._module.star_imports.append(module)
            else:
                value = module if clause[0].text == "*" else syntax.Fallback(syntax.Member(module, "default"), module)
                self._declare(clause[-1], value, 0, EVERYWHERE)

    def _read_class_member(self, tokens: Tokens) -> None:
        name, equals = tokens[0].text, find(tokens, "=")
        if equals < len(tokens):
            value = self.read(tokens[equals + 1 :], name=name)
        elif len(tokens) > 2 and tokens[1].text == "(" and tokens[-1].text == "{":
            value = self._read_function(name, tokens[1].inner, tokens[-1:])
        else:
            return
        self._scope.write(f"this.{name}", WriteKind.ASSIGNS, value, tokens[-1].end)

    def _declare(self, pattern: Token, value: Expression, position: int, block: range) -> None:
        """Declares a name, or each name of a pattern such as `{ a, b: c = 1, ...rest }`."""
        if pattern.kind == "word":
            self._scope.write(pattern.text, WriteKind.DECLARES, value, position, block)
        for index, part in enumerate(split(pattern.inner)):
            equals = find(part, "=")
            if not equals:
                continue
            key = str(index) if pattern.text == "[" else part[0].text
            member = value if part[0].text == "..." else syntax.Member(value, key)
            if default := part[equals + 1 :]:
                member = syntax.Fallback(member, self.read(default))
            self._declare(part[equals - 1], member, position, block)

    def _read_function(self, name: str, parameters: Tokens, body: Tokens) -> Scope:
        scope = Scope(self._scope.file, self._scope, name)
        self._module.functions.append(scope)
        inner = _Reader(self._module, scope)
        for index, written in enumerate(filter(None, split(parameters))):
            parameter = _without(written, _MODIFIERS)
            value: Expression = syntax.Argument(index)
            if default := parameter[find(parameter, "=") + 1 :]:
                value = syntax.Fallback(value, inner.read(default))
            if parameter[0].text == "..." and parameter[1:]:
                parameter, value = parameter[1:], NOT_UNDERSTOOD
            inner._declare(parameter[0], value, 0, EVERYWHERE)
            if written[0].text in _MODIFIERS:  # TypeScript makes a member of it
                scope.write(f"this.{parameter[0].text}", WriteKind.ASSIGNS, value, parameter[0].start)
        if len(body) == 1 and body[0].text == "{":
            inner.read_block(body[0].inner, EVERYWHERE)
        else:
            scope.returns.append(inner.read(body))
        return scope

    def read(self, tokens: Tokens, name: str = "") -> Expression:
        """Reads an expression, from its loosest operator inwards. If it is a function, that gets `name`."""
        tokens = _without(tokens, _PREFIXES)
        if not tokens:
            return syntax.Either([])
        first, arrow, question = tokens[0], find(tokens, "=>"), find(tokens, "?")
        if first.text == "...":
            return syntax.Spread(self.read(tokens[1:]))
        if first.text in _FUNCTION and (opening := find(tokens, "(")) < len(tokens):
            return self._read_function(name, tokens[opening].inner, tokens[-1:])
        if arrow < question:
            return self._read_function(name, first.inner if first.text == "(" else [first], tokens[arrow + 1 :])
        if question < len(tokens):
            branches = tokens[question + 1 :]
            colon = _find_colon_of_condition(branches)
            return syntax.Either([self.read(branches[:colon]), self.read(branches[colon + 1 :])])
        if (index := find(tokens, "??", "||")) < len(tokens):
            return syntax.Fallback(self.read(tokens[:index]), self.read(tokens[index + 1 :]))
        if len(parts := split(tokens, ("&&",))) > 1:
            return self.read(parts[-1])
        if len(parts := split(tokens, ("+",))) > 1:
            return syntax.Joined([self.read(part) for part in parts])
        return self._read_chain(tokens[: find(tokens[1:], "as", "satisfies") + 1])

    def _read_chain(self, tokens: Tokens) -> Expression:
        """Reads a value and the members, indexes and calls that follow it."""
        result = self._read_operand(tokens[0])
        for previous, token in zip(tokens, tokens[1:], strict=False):  # noqa: RUF007
            if token.kind == "word" and previous.text in (".", "?."):
                is_own = isinstance(result, syntax.Name) and result.name == "this"
                result = syntax.Name(f"this.{token.text}", token.start) if is_own else syntax.Member(result, token.text)
            elif token.text == "(":
                result = self._read_call(result, token, tokens[0].line)
            elif token.text == "[":
                result = syntax.Member(result, self.read(token.inner))
            elif token.kind == "string":  # a template with a tag
                result = self._read_operand(token)
            elif token.text == "{":  # in Go, a list or a map follows its type
                has_keys = find(token.inner, ":") < len(token.inner)
                result = self._read_map(token) if has_keys else syntax.ListOf(self._read_items(token))
            elif token.text not in (".", "?.", "!"):
                result = NOT_UNDERSTOOD
        return result

    def _read_operand(self, token: Token) -> Expression:
        if token.kind == "string":
            is_template = token.text.startswith("`") and "${" in token.text
            return syntax.Literal(token.text[1:-1], self._place(token), is_template or "\\" in token.text)
        if token.kind == "number":
            return syntax.Literal(token.text, self._place(token), is_template=not token.text.isdigit())
        if token.text in ("undefined", "null"):
            return syntax.Either([])
        if token.kind == "word":
            return syntax.Name(token.text, token.start)
        if token.text == "[":
            return syntax.ListOf(self._read_items(token))
        if token.text == "{":
            return self._read_map(token)
        return self.read(token.inner) if token.text == "(" else NOT_UNDERSTOOD

    def _read_call(self, callee: Expression, brackets: Token, first_line: int) -> Expression:
        arguments = self._read_items(brackets)
        match callee, arguments:
            case syntax.Name("require" | "import"), [syntax.Literal(module)]:
                return syntax.Import(module)
        lines = range(first_line, brackets.last_line + 1)
        call = syntax.Call(callee, arguments, syntax.MapOf([]), self._scope, lines)
        return self._module.record_call(call, brackets.line, brackets.end)

    def _read_items(self, brackets: Token) -> list[Expression]:
        return [self.read(item) for item in split(brackets.inner) if item]

    def _read_map(self, brackets: Token) -> Expression:
        entries: list[syntax.Entry | syntax.Spread] = []
        for first, *rest in filter(None, split(brackets.inner)):
            if first.text == "...":
                entries.append(syntax.Spread(self.read(rest)))
                continue
            if first.kind == "word":
                key: Expression = syntax.Literal(first.text, self._place(first))
            else:
                key = self.read(first.inner if first.text == "[" else [first])
            if not rest:
                entries.append(syntax.Entry(key, self.read([first])))
            elif rest[0].text == "(":
                entries.append(syntax.Entry(key, self._read_function(first.text, rest[0].inner, rest[-1:])))
            else:
                entries.append(syntax.Entry(key, self.read(rest[1:], name=first.text)))
        return syntax.MapOf(entries)

    def _place(self, token: Token) -> SourceLine:
        return SourceLine(self._scope.file, token.line)


def _find_colon_of_condition(branches: Tokens) -> int:
    """The index of the colon between two branches, which may have conditions of their own."""
    depth = 0
    for index, token in enumerate(branches):
        depth += (token.text == "?") - (token.text == ":")
        if depth < 0:
            return index
    return len(branches)
