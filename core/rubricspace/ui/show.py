"""Showing users' text as text. Streamlit reads most strings as Markdown, which can fetch addresses."""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rubricspace.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_SYNTAX = re.compile(r"[\\`*_\[\]<>#|~$&]|:(?=[A-Za-z])|^[-+=:]|(?<=\d)[.)](?= )")
# Streamlit finds links, emoji codes and arrows after it has removed the escapes: a word joiner parts them.
_REWRITTEN = re.compile(r":(?=//|[\w+/-]+:)|www(?=\.)|@|[-<>~](?=[->=])", re.IGNORECASE)
_FLASH = "shell.flash"
_ARROW = ":material/arrow_forward:"
_NEXT_STEP = """<style>
.st-key-next-step a {{ min-height: 2.5rem; margin: 0; padding: 0 .75rem; background: {ground} !important }}
.st-key-next-step a * {{ color: #fff !important; font-weight: 400 !important }}
.st-key-next-step a:is(:hover, :focus-visible) {{ filter: brightness(.85) }}
.st-key-next-step a:focus-visible {{ outline: 2px solid {ground}; outline-offset: 2px }}
.st-key-next-step a[disabled] {{ filter: grayscale(1); opacity: .45 }}
.st-key-next-step [data-testid="stElementContainer"] {{ margin: 0 }}
</style>"""


def plain(text: object) -> str:
    """Markdown that displays exactly this text, on one line. For any label, caption, title or tooltip."""
    parted = _REWRITTEN.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _SYNTAX.sub(r"\\\g<0>", parted)


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def header(title: str, lead: str = "") -> DeltaGenerator:
    """A page's title over a sentence on what it is for. Gives the title's row, for the page's buttons."""
    with st.container(gap=None):
        bar = st.container(horizontal=True, vertical_alignment="center")
        bar.title(plain(title), anchor=False)
        if lead:
            caption(lead)
    return bar


def tabs(
    views: Mapping[str, Callable[..., None]],
    key: str,
    *arguments: object,
    default: str | None = None,
    in_address: bool = False,
) -> None:
    """Tabs of which only the open one is drawn, by calling its view with `arguments`.

    If the open one is named `in_address`, a reload comes back to it.
    """
    made = st.tabs(
        list(views), default=default, key=key, on_change="rerun", bind="query-params" if in_address else None
    )
    for tab, view in zip(made, views.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    view(*arguments)
                except InputError as refusal:
                    error(refusal)


def expander(label: str, key: str, draw: Callable[[], None], **options: Any) -> None:
    """An expander whose content is drawn only while it is open."""
    box = st.expander(label, key=key, on_change="rerun", **options)
    if box.open:
        with box:
            draw()


def caption(text: object) -> None:
    st.caption(plain(text))


def info(text: object) -> None:
    st.info(plain(text), icon=":material/info:")


def success(text: object) -> None:
    st.success(plain(text), icon=":material/check_circle:")


def warning(text: object) -> None:
    st.warning(plain(text), icon=":material/warning:")


def error(text: object) -> None:
    st.error(plain(text), icon=":material/error:")


def flash(text: object, *, failed: bool = False) -> None:
    """Say something on the next run: as a passing note or, if `failed`, as an error that stays in view."""
    st.session_state.setdefault(_FLASH, []).append((str(text), failed))


def flashes() -> None:
    place = st.container()  # always there, so that a message does not shift and redraw the page under it
    for text, failed in st.session_state.pop(_FLASH, []):
        if failed:
            with place:
                error(text)
        else:
            st.toast(plain(text))


def link(page: str, label: str, *, icon: str | None = _ARROW, **query: str) -> None:
    """A link to a page, by its name, that keeps the current assignment."""
    _link(page, label, query, icon=icon)


def next_step(label: str, page: str, *, disabled: bool = False, **query: str) -> None:
    """The way on from a page. It looks like a button but is a link, which no redraw can undo or swallow."""
    light, dark = (st.get_option(f"theme.{theme}.primaryColor") for theme in ("light", "dark"))
    st.html(_NEXT_STEP.format(ground=f"light-dark({light}, {dark})"))
    with st.container(key="next-step", width="content"):
        _link(page, label, query, icon=_ARROW, icon_position="right", disabled=disabled)


def _link(page: str, label: str, query: dict[str, str], **options: Any) -> None:
    kept = {name: value for name, value in st.query_params.items() if name == "assignment"}
    st.page_link(f"pages/{page}.py", label=plain(label), query_params=kept | query, **options)


def empty(text: str, page: str | None = None, label: str = "") -> None:
    """An empty state: what is missing, and a link to where it is added."""
    with st.container(border=True):
        st.markdown(plain(text))
        if page:
            link(page, label)


def table(data: "pd.DataFrame", **options: Any) -> Any:
    """`st.dataframe` with no index, empty cells left empty, and numbers to at most two decimals."""
    configured = options.get("column_config") or {}
    floats = [name for name, kind in data.dtypes.items() if kind.kind == "f" and name not in configured]
    shown = data.round(dict.fromkeys(floats, 2))
    return st.dataframe(shown, **{"hide_index": True, "placeholder": "", **options})


def download(
    label: str, data: bytes | str | Callable[[], bytes | str], filename: str, **options: Any
) -> None:
    """A download button. A function as `data` runs only on the click, and must not use Streamlit."""
    stem, dot, suffix = filename.rpartition(".")
    name = (re.sub(r"[^\w()+-]+", " ", stem).strip()[:80] or "rubricspace") + dot + suffix
    st.download_button(
        plain(label), data, name, **{"icon": ":material/download:", "on_click": "ignore", **options}
    )
