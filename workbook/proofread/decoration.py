"""Sees through the commands that change how a formula looks and not what it says."""

from workbook.notation.tokens import Kind, Token

# Each command, with how many of its arguments are dropped. The one after those, if any, is the maths itself.
_DECORATIONS = {
    **dict.fromkeys([r"\nonumber", r"\notag", r"\allowdisplaybreaks", r"\displaybreak", r"\mathstrut"], 0),
    **dict.fromkeys([r"\boxed", r"\fbox", r"\underline", r"\smash"], 0),
    **dict.fromkeys([r"\label", r"\tag", r"\color", r"\textcolor", r"\phantom", r"\hphantom", r"\vphantom"], 1),
    **dict.fromkeys([r"\hspace", r"\vspace", r"\overset", r"\underset", r"\stackrel"], 1),
}
_RELATIONS = {"=", "≈"}


def undecorated(tokens: list[Token]) -> list[Token]:
    if not any(token.text in _DECORATIONS for token in tokens):
        return tokens
    closers = _closing_braces(tokens)
    dropped: set[int] = set()
    for index, token in enumerate(tokens):
        if index in dropped or token.kind is not Kind.SYMBOL or token.text not in _DECORATIONS:
            continue
        after = index + 1
        after += after < len(tokens) and tokens[after].text == "·" and tokens[after].start == token.end
        for _ in range(_DECORATIONS[token.text]):
            after = closers.get(after, after) + 1
        dropped.update(range(index, after))
        # Braces round a whole equation, or round its sign, would hide the sign.
        if after in closers and any(inner.text in _RELATIONS for inner in tokens[after : closers[after]]):
            dropped.update((after, closers[after]))
    return [token for index, token in enumerate(tokens) if index not in dropped]


def _closing_braces(tokens: list[Token]) -> dict[int, int]:
    closers, opened = {}, []
    for index, token in enumerate(tokens):
        if token.kind is Kind.SYMBOL and token.text == "{":
            opened.append(index)
        elif token.kind is Kind.SYMBOL and token.text == "}" and opened:
            closers[opened.pop()] = index
    return closers
