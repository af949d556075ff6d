"""Reads a web page, with its maths as MathML, as TeX for MathJax or KaTeX, or as either of those has set it."""

import re
from functools import lru_cache

from lxml import etree

from workbook.checking.converters.flow import GAP, PICTURE, Flow, Role
from workbook.checking.converters.mathml import to_latex
from workbook.checking.converters.translation import Translation
from workbook.checking.converters.tree import Walker, by_name, text_of
from workbook.errors import InputError
from workbook.files.xml import Element, tag_of

# The second copies of a formula, and the marks of footnotes and links.
_COPIES = re.compile(r"katex-html|MathJax(?:_Preview|_Display|_SVG|_CHTML)?|mwe-math-fallback.*|eqno|headerlink")
_MATHS_PICTURE = re.compile(r"(?i)(?<![a-z])(?:math|(?:la)?tex|equation|eqn?|formula)(?![a-z])")
_EXAMPLE = re.compile(r"(?:ltx_)?(?:example|exercise|problem|theorem|lemma|proposition|definition)")
_LOOK = re.compile(r"(?i)vertical-align\s*:\s*(super|sub)|text-decoration[\w-]*\s*:[\w ]{0,40}(line-through)")
_SCRIPTS: dict[str, Role] = {"super": "sup", "sub": "sub"}
_DELIMITER = re.compile(r"\s*(?:\\[(\[]|\$)")
_STRING = r"""(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)')"""
_MACRO = re.compile(rf"""[{{,]\s*+["']?\\*+([A-Za-z]++)["']?\s*+:\s*+\[?\s*+{_STRING}(?!\s*,\s*\d\s*,)""")
_MACROS = re.compile(rf"""(?i)\bmacros["']?\s*:\s*(\{{(?:{_STRING}|[^{{}}"'])*+)""")


def translate(text: str) -> Translation:
    read_page(text, made := Translation())
    return made


def read_page(text: str, made: Translation, place: str = "", style_sheets: str = "") -> None:
    """With a `place`, findings give that and the nearest heading instead of a line."""
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True, remove_pis=True)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise InputError("the page's tags are nested too deeply to be read. Close those that are left open.")
    has_dollars = not re.search(r"<(?:\w+:)?math\b", text) or bool(
        re.search("(?i)<script[^>]{0,300}(?:mathjax|katex)", text)
    )
    flow = Flow(made, has_tex=True, has_dollars=has_dollars)
    flow.place = place
    # Word shows an equation as a picture, after this comment.
    made.unread.update([PICTURE] * text.count("<!--[if gte msEquation"))
    # Names start afresh on each page.
    with flow.within("heading"):
        pass
    # An empty page has no root, and a comment may stand before it.
    for comment in root.itersiblings(preceding=True) if root is not None else ():
        flow.comment(comment.text or "")
    if root is not None:
        _Page(flow, _class_looks("".join([style_sheets, *map(text_of, root.iter("style"))]))).walk(root)


def _look(declarations: str) -> str:
    found = _LOOK.search(declarations)
    return (found[1] or found[2]).lower() if found else ""


@lru_cache(maxsize=1)
def _class_looks(sheet: str) -> dict[str, str]:
    """Returns the classes that raise, lower or strike out text. Exporters write those in place of tags."""
    rules = (rule.rpartition("{") for rule in re.sub(r"(?s)/\*.*?(?:\*/|$)", "", sheet).split("}"))
    return {
        found[1]: look
        for selectors, _, declarations in rules
        if (look := _look(declarations))
        for selector in selectors.split(",")
        if (found := re.fullmatch(r"\s*(?:span)?\.([\w-]+)\s*", selector))
    }


def _steps(grid: Element) -> str:
    """Our own keys set the rows of a calculation as a grid, with a reason beside each."""
    latex, last = "", "left"
    for cell in grid.iterchildren("span"):
        side, maths = cell.get("class", ""), "".join(map(to_latex, cell.iter("math")))
        if side in ("left", "right"):
            latex += r" \\ " * (bool(latex) and (last, side) != ("left", "right")) + "&" * (side == "right") + maths
            last = side
    return latex


class _Page(Walker):
    roles = by_name(
        block="p div blockquote dl dt dd figure figcaption caption details summary aside header footer main nav hr "
        "center address fieldset form label section article body",
        heading="h1 h2 h3 h4 h5 h6",
        numbered="ol",
        list="ul",
        item="li",
        table="table",
        row="tr",
        cell="td th",
        sup="sup",
        sub="sub",
    ) | {"br": "break"}
    opaque = frozenset({"pre", "code", "kbd", "samp", "tt", "textarea", "input", "select", "svg", "img", "object"})
    hidden = frozenset({"title", "script", "style", "template", "noscript", "del", "s", "strike", "rt", "mjx-math"})

    def __init__(self, flow: Flow, looks: dict[str, str]) -> None:
        super().__init__(flow)
        self._file, self._looks = flow.place, looks

    def _look_of(self, element: Element, tag: str) -> str:
        if tag != "span":
            return "super" * (tag == "sup")
        by_class = (self._looks[name] for name in element.get("class", "").split() if name in self._looks)
        return _look(element.get("style", "")) or next(by_class, "")

    def role_of(self, element: Element, tag: str) -> Role | None:
        role = self.roles.get(tag) or _SCRIPTS.get(self._look_of(element, tag))
        classes = element.get("class", "").split()
        if role == "heading" and self._file:
            self.flow.place = f"{self._file}, under “{' '.join(text_of(element).split())[:60]}”"
        return "section" if role == "block" and any(map(_EXAMPLE.fullmatch, classes)) else role

    def takes(self, element: Element, tag: str) -> bool:
        classes, kind, look = element.get("class", "").split(), element.get("type", ""), self._look_of(element, tag)
        if tag == "script":
            if kind.startswith("math/tex"):
                self.flow.maths(re.sub(r"<!\[CDATA\[|\]\]>", "", element.text or ""), displayed="display" in kind)
            elif kind.startswith("math/"):
                self.flow.made.unread["equation in AsciiMath or in a script"] += 1
                self.flow.text(GAP)
            elif table := _MACROS.search(element.text or ""):
                self._define(table[1])
        elif tag != "mjx-container" and any(map(_COPIES.fullmatch, classes)):
            pass
        elif self._is_picture(element, tag, classes):
            self.flow.picture()
        elif look == "line-through" or (look == "super" and element.xpath("a | parent::a")):
            pass
        elif classes == ["steps"] and element.find("span[@class='right']/math") is not None:
            self.flow.maths(r"\begin{aligned}" + _steps(element) + r"\end{aligned}", displayed=True)
        elif "math" in classes and not len(element) and not _DELIMITER.match(element.text or ""):
            self.flow.maths(element.text or "", displayed=tag == "div" or "display" in classes)
        else:
            return super().takes(element, tag)
        return True

    def _is_picture(self, element: Element, tag: str, classes: list[str]) -> bool:
        if tag == "mjx-container" or "katex" in classes:
            return not any(tag_of(inner) == "math" for inner in element.iter())
        if tag not in ("img", "svg", "object") or element.xpath("ancestor::mjx-container"):
            return False
        around = element.xpath("string(ancestor::*[@class][position() = 1 and not(self::body)]/@class)")
        source = element.get("src", "")
        named = " ".join([*classes, str(around), "" if source.startswith("data:") else source])
        # LibreOffice names no class, but centres a formula's picture on its line.
        is_centred = element.get("align") == "absmiddle"
        return is_centred or bool(_MATHS_PICTURE.search(named)) or self.describes_equation(element.get("alt", ""))

    def _define(self, table: str) -> None:
        """Writes out the macros in the settings of MathJax or KaTeX."""
        for name, double, single in _MACRO.findall(table):
            body = re.sub(r"\\(.)", r"\1", double or single)
            count = max(re.findall(r"#(\d)", body), default="0")
            self.flow.maths(rf"\newcommand{{\{name}}}[{count}]{{{body}}}")
