"""The prose of the articles in a MediaWiki XML dump.

Redirects, templates, footnotes, headings, lists and pages other than articles are skipped. Dumps come from
dumps.wikimedia.org and are read compressed.
"""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from rubricspace.errors import InputError

_ARTICLES = ("0",)  # the namespace
_PICTURE_OR_CATEGORY = re.compile(r"^\[\[[^][|\n]+:.*\]\][ \t]*$", re.MULTILINE)  # in any language


def is_dump(path: Path) -> bool:
    return path.suffix.lower() in (".xml", ".bz2") or path.name.lower().endswith(".xml.gz")


def articles(path: Path, openings: bool) -> Iterator[str]:
    """Each article's paragraphs, or with `openings` only those before its first heading."""
    from gensim import utils
    from gensim.corpora.wikicorpus import extract_pages

    try:
        with utils.open(path.absolute(), "rb") as file:
            for _, markup, _ in extract_pages(file, _ARTICLES):
                if markup and not markup.startswith("#"):  # a redirect
                    yield _prose(markup.partition("\n==")[0] if openings else markup)
    except EOFError:
        raise InputError(f"{path.name} breaks off before its end. Download it again.") from None
    except (OSError, SyntaxError, ValueError, AttributeError, LookupError, zlib.error):
        raise InputError(
            f"{path.name} is not a readable Wikipedia dump. "
            "Use a file whose name ends in pages-articles.xml.bz2."
        ) from None


def _prose(markup: str) -> str:
    from gensim.corpora.wikicorpus import filter_wiki

    lines = filter_wiki(_PICTURE_OR_CATEGORY.sub("", markup)).splitlines()
    return "\n\n".join(line for line in lines if line.strip() and line[0] not in "=*#:;|!{}")
