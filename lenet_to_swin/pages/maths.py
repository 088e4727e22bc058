"""TeX as MathML, which browsers draw themselves, so that a page needs no script from elsewhere."""

from html import unescape
from xml.etree import ElementTree

from latex2mathml.converter import convert

_BREAK_BEFORE = set("=≈+−×→⇒⟼")
_LONG = 12  # letters, after which a piece may also end inside brackets
_OPENS, _CLOSES = set("([{"), set(")]}")


def inline(tex: str) -> str:
    return convert(tex)


def block(tex: str) -> str:
    """A browser can't break a formula, so it gets the formula in pieces that wrap like words.

    The pieces between two wide spaces form a clause, which moves to a new line as a whole.
    """
    namespace = "{http://www.w3.org/1998/Math/MathML}"
    (row,) = ElementTree.fromstring(convert(tex, display="block"))
    for element in row.iter():
        element.tag = element.tag.removeprefix(namespace)
    clauses: list[list[list[str]]] = [[[]]]
    depth = letters = 0
    for element in row:
        sign = unescape(element.text or "") if element.tag in ("mo", "mi") else ""
        depth += (sign in _OPENS) - (sign in _CLOSES)
        if depth == 0 and element.tag == "mspace" and element.get("width") in ("1em", "2em"):
            clauses.append([[]])
            continue
        if sign in _BREAK_BEFORE and len(clauses[-1][-1]) > 1 and (depth == 0 or letters > _LONG):
            element.set("form", "infix")
            clauses[-1].append([])
            letters = 0
        letters += len(unescape("".join(element.itertext())))
        clauses[-1][-1].append(ElementTree.tostring(element, "unicode"))
    spans = (
        "<wbr>".join(f'<math displaystyle="true">{"".join(piece)}</math>' for piece in clause)
        for clause in clauses
        if any(clause)
    )
    return f'<div class="formula">{"".join(f"<span>{span}</span>" for span in spans)}</div>'
