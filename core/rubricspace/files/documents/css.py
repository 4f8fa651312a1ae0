"""How a browser draws an element: its attributes and styles, as a `Look`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from tinycss2.color4 import Color, parse_color

from rubricspace.files.documents.visibility import BLACK, Colour, Look, hex_colour, points

Style = dict[str, str]

_FAR = 700  # points: text that is moved this far to the left or up is off the screen
_SHIFTS = ("left", "top", "margin-left", "margin-top", "text-indent")
_ATTRIBUTES = {
    "color": "color",
    "text": "color",
    "bgcolor": "background",
    "width": "width",
    "height": "height",
}
_SIZES = {
    "smaller": "83%",
    "larger": "120%",
    "initial": "12pt",
    "medium": "12pt",
    "small": "10pt",
    "large": "14pt",
}
_IMPORTANT = "!"  # in front of a property's name


def sheet_styles(root: Element) -> dict[Element, Style]:
    """What the page's own style sheets say of each element. No other sheet is fetched."""
    matcher, sheets = cssselect2.Matcher(), [each.text or "" for each in root.iter("style")]
    for rule in _rules(tinycss2.parse_stylesheet("\n".join(sheets))):
        try:
            for selector in cssselect2.compile_selector_list(rule.prelude):
                matcher.add_selector(selector, _declared(tinycss2.serialize(rule.content)))
        except cssselect2.SelectorError:
            continue  # as a browser does
    elements = cssselect2.ElementWrapper.from_html_root(root).iter_subtree() if sheets else ()
    return {
        each.etree_element: {
            name: value
            for *_, pseudo, style in matcher.match(each)
            if not pseudo
            for name, value in style.items()
        }
        for each in elements
    }


def _rules(rules: list[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif (
            rule.type == "at-rule"
            and rule.content
            and tinycss2.serialize(rule.prelude).strip() in ("screen", "all")
        ):
            yield from _rules(tinycss2.parse_rule_list(rule.content))


@lru_cache(maxsize=1024)
def _declared(text: str) -> Style:
    style = {}
    for each in tinycss2.parse_blocks_contents(text, skip_comments=True):
        if each.type == "declaration":
            name = {"background-color": "background", "font": "font-size"}.get(
                each.lower_name, each.lower_name
            )
            value = tinycss2.serialize(part for part in each.value if part.type != "comment").strip().lower()
            if each.lower_name == "font":
                value = "".join(re.findall(r"(?<![\d.])(?:[\d.]+(?:[a-z]+|%)|0\b)", value)[:1])
            style[_IMPORTANT * each.important + name] = value
    return style


def style_of(element: Element, from_sheets: Style) -> Style:
    style = {
        name: element.get(attribute, "")
        for attribute, name in _ATTRIBUTES.items()
        if attribute in element.attrib
    }
    if "hidden" in element.attrib:
        style["display"] = "none"
    style |= from_sheets | _declared(element.get("style", ""))
    return style | {name[1:]: value for name, value in style.items() if name.startswith(_IMPORTANT)}


def styled(look: Look, style: Style) -> Look:
    ground = look.ground
    background = f"{style.get('background', '')} {style.get('background-image', '')}".strip()
    if re.search(r"url\(|gradient\(|var\(", background):
        ground = None
    elif background:
        ground = _colour(background, ground, look.colour) or ground
    ink = style.get("-webkit-text-fill-color") or style.get("color", "")
    colour = None if "var(" in ink else _colour(ink, ground, look.colour) or look.colour
    size = points(_SIZES.get(style.get("font-size", ""), style.get("font-size")), look.size)
    opacity = points(style.get("opacity"), 1, "pt")
    return Look(
        colour,
        ground,
        look.size if size is None else size,
        look.opacity * (1 if opacity is None else opacity),
        look.removed or _is_removed(style),
    )


@lru_cache(maxsize=1024)
def _colour(text: str, behind: Colour | None, current: Colour | None) -> Colour | None:
    """The first colour in a value, as it looks over what is `behind` it."""
    for part in tinycss2.parse_component_value_list(text):
        found = parse_color(part)
        if isinstance(found, Color) and found.space in ("srgb", "hsl", "hwb"):
            pairs = zip(found.to("srgb").coordinates, behind or BLACK, strict=True)
            mixed = tuple(found.alpha * 255 * (own or 0) + (1 - found.alpha) * under for own, under in pairs)
            return mixed if behind or found.alpha else None
        if found == "currentcolor":
            return current
    return hex_colour(text)  # an old attribute may lack the #


def _is_removed(style: Style) -> bool:
    def length(name: str) -> float | None:
        return points(style.get(name), _FAR if style.get(name, "").endswith("%") else 12)

    sides = (length(name) for name in ("width", "height", "max-width", "max-height"))
    is_cut = style.get("overflow") in ("hidden", "clip") and any(
        side is not None and side < 2 for side in sides
    )
    return (
        is_cut
        or style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or any((length(name) or 0) <= -_FAR for name in _SHIFTS if name in style)
        or bool(re.fullmatch(r"rect\((?:[01](?:px)?[, ]*){4}\)", style.get("clip", "")))
        or style.get("clip-path") in ("inset(50%)", "inset(100%)", "circle(0)")
        or bool(re.search(r"scale[xy]?\(0(?:\.0\d*)?[,)]", style.get("transform", "")))
    )
