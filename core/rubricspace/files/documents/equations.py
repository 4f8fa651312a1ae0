"""Equations as one would type them on a line: 1/2, x^2, √(a+b). Word has OMML, and the rest MathML."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from rubricspace.files.documents.content import attributes_of, tag_of

_NOT_SHOWN = ("annotation", "annotation-xml", "mphantom", "del")


def omml_text(element: Element) -> str:
    tag = tag_of(element)
    if tag == "t":
        return _plain(element.text)
    if tag.endswith("Pr") or tag in _NOT_SHOWN:
        return ""
    parts = [(tag_of(child), omml_text(child)) for child in element]
    part, rows = dict(parts), [text for name, text in parts if name in ("e", "mr")]
    base, scripts = part.get("e", ""), _scripts(part.get("sub", part.get("lim", "")), part.get("sup", ""))

    def sign(name: str, default: str) -> str:
        return attributes_of(element.find(f"{{*}}{tag}Pr/{{*}}{name}")).get("val", default)

    match tag:
        case "f":
            return _fraction(part.get("num", ""), part.get("den", ""))
        case "sSub" | "sSup" | "sSubSup" | "limLow" | "limUpp":
            return base + scripts
        case "rad":
            return _root(base, part.get("deg", ""))
        case "d":
            return sign("begChr", "(") + sign("sepChr", "|").join(rows) + sign("endChr", ")")
        case "nary":
            return f"{sign('chr', '∫')}{scripts} {base}"
        case "func":
            return f"{part.get('fName', '')} {base}"
        case "m" | "eqArr" | "mr":
            return (", " if tag == "mr" else "; ").join(rows)
    return _joined([(name == "f", text) for name, text in parts])


def mathml_text(element: Element) -> str:
    tag = tag_of(element)
    if tag in _NOT_SHOWN:
        return ""
    if not len(element):
        return (
            " "
            if tag == "mspace"
            else _plain(element.text if tag == "mtext" else (element.text or "").strip())
        )
    parts = [mathml_text(child) for child in element]
    first, second, third = [*parts, "", ""][:3]
    match tag:
        case "mfrac":
            return _fraction(first, second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return first + _scripts(second, third)
        case "msup":
            return first + _scripts("", second)
        case "msqrt":
            return _root("".join(parts), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
        case "mtable" | "mtr":
            return (", " if tag == "mtr" else "; ").join(parts)
    return _joined([(tag_of(child) == "mfrac", text) for child, text in zip(element, parts, strict=True)])


def _plain(text: str | None) -> str:
    """Mathematical italics are ordinary letters, and MathML's invisible operators are nothing."""
    return re.sub("[\u2061-\u2064]", "", unicodedata.normalize("NFKC", text or ""))


def _joined(parts: list[tuple[bool, str]]) -> str:
    """Each part says whether it is a fraction. One and a half must not become 11/2."""
    pieces, follows_fraction = [""], False
    for is_fraction, text in (part for part in parts if part[1]):
        touch = (is_fraction or follows_fraction) and pieces[-1][-1:].isalnum() and text[0].isalnum()
        pieces.append(" " * touch + text)
        follows_fraction = is_fraction
    return "".join(pieces)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r"[-−]?[\w.,]*|\([^()]*\)", text) else f"({text})"


def _fraction(above: str, below: str) -> str:
    return f"{_grouped(above)}/{_grouped(below)}"


def _root(base: str, degree: str) -> str:
    return f"{_grouped(base)}^(1/{_grouped(degree)})" if degree else f"√{_grouped(base)}"


def _scripts(below: str, above: str) -> str:
    """A lowered number joins its letter, as in CO2."""
    lowered = below if below.isdecimal() or not below else f"_{_grouped(below)}"
    return lowered + (above and f"^{_grouped(above)}")
