"""Reads a file of a PreTeXt book, or a module of OpenStax's CNXML."""

import re
from itertools import islice

from workbook.checking.converters import html
from workbook.checking.converters.flow import GAP, Flow, Role
from workbook.checking.converters.translation import NoDocument, Translation
from workbook.checking.converters.tree import Walker, by_name, text_of
from workbook.errors import InputError
from workbook.files.xml import Element, parse_xml, tag_of

_INCLUDE = "{http://www.w3.org/2001/XInclude}include"
_CNXML = re.compile(r"""xmlns(?::\w+)?=["']http://cnx\.rice\.edu/cnxml["']""")
_PRETEXT = re.compile(r"<(?:pretext|mathbook|docinfo|macros|m|me|men|mrow)[\s>]")
# DocBook has the same divisions, and `para` for `p`.
_PRETEXT_PART = re.compile(r"<(?:p|book|article|chapter|(?:sub)*section|exercises|(?:front|back)matter)[\s>]")
_OTHER = re.compile(r"<(?:\w+:)?(?:para|simpara|math|stylesheet|sec|schema|grammar|collection)[\s>]")
_PRETEXT_ROOT = re.compile(r"<(?:pretext|mathbook)[\s>]")
_AMPERSAND = re.compile(r"(?<!command\{)\\amp(?![A-Za-z])")
_SIGNS = {"nbsp": " ", "ndash": "–", "mdash": "—", "times": "×", "minus": "−", "obelus": "÷", "solidus": "/"}
_SIGNS |= {"plusminus": "±", "degree": "°", "ellipsis": "…", "percent": "%", "dollar": "$", "midpoint": "·"}
_LONGEST_INSTRUCTION, _MOST_EXERCISES = 300, 50
_EXAMPLES = "example exercise problem question activity exploration investigation project theorem lemma corollary "
_EXAMPLES += "proposition definition fact claim"


def translate(text: str) -> Translation:
    if _CNXML.search(text) and not re.search(r"<(?:\w+:)?(?:collection|stylesheet)\s", text):
        walker: type[Walker] = _Module
    elif re.search(r"<html[\s>]", text[:1000]):
        return html.translate(text)
    elif _is_pretext(text):
        walker = _Pretext
    else:
        raise NoDocument(
            "this XML is neither PreTeXt nor a CNXML module. Name the files or folder with the book's text."
        )
    walker(Flow(made := Translation())).walk(parse_xml(text))
    return made


def _is_pretext(text: str) -> bool:
    return bool(
        _PRETEXT_ROOT.search(text)
        or ((_PRETEXT.search(text) or _PRETEXT_PART.search(text)) and not _OTHER.search(text))
    )


def outline(text: str) -> str:
    """Returns a PreTeXt file's macros and includes as LaTeX, so that its book is followed as a LaTeX project is."""
    if not re.search(r"<(?:pretext|mathbook|macros|\w+:include)\b", text):
        return ""
    try:
        root = parse_xml(text)
    except InputError:
        return ""
    lines = [r"\documentclass{pretext}"] if tag_of(root) in ("pretext", "mathbook") else []
    for element in root.iter("macros", _INCLUDE):
        if element.tag == "macros":
            lines.append(_tex(element))
        elif element.get("parse") != "text" or element.xpath("parent::macros"):
            lines.append(rf"\input{{{element.get('href', '')}}}")
    return "\n".join(lines)


def _tex(element: Element) -> str:
    """Returns the content, with the lines that it has in the file."""
    pieces = [element.text or ""]
    for child in element:
        tag, lines = tag_of(child), "\n" * (child.text or "").count("\n")
        if tag == "mrow":
            pieces.append(_tex(child) + r" \\ " * bool(child.xpath("following-sibling::mrow[1]")))
        elif tag == "intertext":
            pieces.append(r"\intertext{" + _tex(child) + "}")
        else:
            pieces.append(f"${_tex(child)}$" if tag == "m" else lines + GAP * (tag not in ("", "include")))
        pieces.append(child.tail or "")
    return _AMPERSAND.sub("&", "".join(pieces))


class _Book(Walker):
    def instruction(self, exercise: Element) -> str:
        """Returns what an exercise is told along with others, such as "prove or disprove"."""
        return str(exercise.xpath("string(parent::exercisegroup/introduction)"))

    def opening(self, element: Element, tag: str) -> str:
        if tag == "exercise":
            words = " ".join(self.instruction(element).split())
            return f"{words} " if words and "=" not in words and len(words) < _LONGEST_INSTRUCTION else ""
        # Without its title, an answer would run on from its question.
        return f"{tag.title()}. " if tag in ("solution", "answer", "hint") else ""


class _Pretext(_Book):
    roles = by_name(
        section=f"book article part chapter appendix section subsection subsubsection paragraphs exercises {_EXAMPLES}",
        block="p title caption statement solution answer hint proof introduction conclusion blockquote line fn",
        numbered="ol",
        list="ul dl",
        item="li task",
        table="tabular",
        row="row",
        cell="cell",
    )
    opaque = frozenset({"c", "cd", "pre", "program", "console", "sage", "image", "fillin", "var", "xref", "quantity"})
    hidden = frozenset(
        {"docinfo", "macros", "idx", "notation", "latex-image", "latex-code", "prefigure", "asymptote", "sageplot"}
        | {
            "interactive",
            "setup",
            "pg-code",
            "evaluation",
            "delete",
            "stale",
            "shortdescription",
            "cardsort",
            "matches",
        }
    )

    def takes(self, element: Element, tag: str) -> bool:
        if tag in ("m", "me", "men", "md", "mdn"):
            latex = _tex(element)
            has_rows = element.find("mrow") is not None
            self.flow.maths(rf"\begin{{align*}}{latex}\end{{align*}}" if has_rows else latex, displayed=tag != "m")
        elif tag in _SIGNS:
            self.flow.text(_SIGNS[tag])
        # A wrong option is false on purpose.
        elif element.get("correct", "no" if tag == "choice" else "") != "no":
            return super().takes(element, tag)
        return True


class _Module(_Book):
    roles = by_name(
        section="section example exercise note definition",
        block="para title caption problem solution commentary equation quote footnote figure meaning",
        list="list",
        item="item",
        table="table",
        row="row",
        cell="entry",
        sup="sup",
        sub="sub",
    ) | {"newline": "break"}
    opaque = frozenset({"code", "preformat", "media"})
    hidden = frozenset({"metadata", "label"})

    def instruction(self, exercise: Element) -> str:
        before = islice(exercise.itersiblings(preceding=True), _MOST_EXERCISES)
        words = next((text_of(other) for other in before if tag_of(other) == "para"), "")
        return words if "following exercises" in words else ""

    def role_of(self, element: Element, tag: str) -> Role | None:
        return "numbered" if element.get("list-type") == "enumerated" else self.roles.get(tag)

    def takes(self, element: Element, tag: str) -> bool:
        if tag == "media" and (
            element.xpath("parent::*[local-name() = 'equation']") or self.describes_equation(element.get("alt", ""))
        ):
            self.flow.picture()
            return True
        if tag in ("link", "space") and not len(element) and not element.text:
            self.flow.text(GAP if tag == "link" else " ")
        return super().takes(element, tag)
