"""Telling an answer from something that only stands for one: a photo, a link, a covering note, an error.

Such a submission is left for a person. The test is always that nothing of the student's own remains once
the names, courtesies and pointing words are taken away, so a short answer is still an answer.

Notes are known in the languages of phrases.toml. One in other words, or with a sentence on the subject, is
scored as an answer. The recognised text behind a scan is not trusted in an answer, though it is read in a
rubric's source and a space's material.
"""

import re
from functools import cache
from itertools import takewhile

from rubricspace.errors import InputError
from rubricspace.files.documents.content import Content
from rubricspace.files.documents.phrases import phrases
from rubricspace.text.words import fold

SCAN = "{} is a scan or picture without text. Mark it by hand, or ask for typed text."
LONGEST_NOTE = 600  # characters
_WORDS_A_PAGE = 20  # typed words that each page of pictures needs beside it, to pass for an illustration

_SUFFIXES = "docx?|pdf|odt|rtf|pages|pptx?|xlsx?|jpe?g|png|heic|webp|tiff|zip|rar|mp[34]|m4a|mov|gdoc|od[ps]"
_HOSTS = r"(?<![\w.@-])(?:[\w-]{1,60}\.){1,4}(?:com|org|net|edu|io|ms|be|ly|gl|gle|so|tl|me|site)"
_ADDRESS = re.compile(rf"(?i)(?:\b(?:https?|file)://|\bwww\.|\b(?:{_HOSTS})/)\S*[^\s.,;)>\]]")
_FILE = re.compile(rf"(?i)(?<![^\s\"“(\[:,;])[^\s\"“,;]*[\w)]\.(?:{_SUFFIXES})\b")
_SIZE_OR_TYPE = r"(?i)\(?(?:\d[\d.,]* ?(?:[kmg][bo]|bytes)|(?:application|image)/[\w.+-]+)\)?"
# As Excel, LibreOffice and Google Sheets write one, in any language: #NAME?, #¡VALOR!, #DIV/0!, Err:509.
_SHEET_ERROR = (
    r"#[¡¿]?[A-ZÀ-ÞА-Я]{3,14}(?:/0)? ?[!?]|#(?:N/[ADB]|NV)|(?:Err|Erro|Fehler|Fout) ?: ?5\d\d|#{5,}"
)
_NOTE_WORDS = ("attached", "holder", "image", "pointing", "work", "inside", "about", "filler", "courtesy")
_HERE = "\ufffc"  # stands for an address or a file's name
_SENTENCE_END = re.compile(
    r"(?<!\bMr)(?<!\bMs)(?<!\bMrs)(?<!\bDr)(?<!\bProf)(?<!\b[sS])(?<!\b[cC]f)[.!?]+(?:\s|$)|\n"
)
_WORD = re.compile(rf"[\u0e00-\u0eff\u3040-\u9fff]{{1,2}}|[^\W_]+|{_HERE}")


def readable(content: Content, subject: str) -> Content:
    if problem := why_unread(content, subject):
        raise InputError(problem)
    return content


def why_unread(content: Content, subject: str) -> str:
    """Why a document or a cell must be left for a person, going by what it holds besides its text."""
    if content.pictures and not content.text:
        return SCAN.format(subject)
    if content.picture_pages and _own_words(content.text) < max(1, _WORDS_A_PAGE * content.picture_pages):
        return f"{subject} is a scan or picture with hardly any typed text. Mark it by hand."
    if content.hidden and not content.text:
        return f"{subject} has only text that is white, tiny or hidden. Open it and mark it by hand."
    if content.links and len(text := content.text) <= LONGEST_NOTE:
        for label in content.links:
            text = text.replace(label, _HERE) if len(label.split()) <= 8 else text
        if _HERE in text and _is_note(text):
            return _only("a link", content.text, "Open it")
    return ""


@cache
def note_signs() -> str:
    """A quick first test: a pattern that every text with a `why_no_answer` matches in lower case."""
    signs = phrases("note", "attached", "holder", "image"), phrases("handing_in", "handed", "means")
    words = "(?:{}|{})".format(*(each.pattern.removesuffix(r"\b") for each in signs)).replace(" ", ".")
    accents = {"a": "[aäã]", "e": "[eèé]", "i": "[ií]", "u": "[uü]", "c": "[cç]"}
    words = re.sub(r"\[[^]]*]|\\b|(\w)", lambda found: accents.get(found[1], found[0]), words)
    return rf"{words}(?:[^a-z]|$)|://|www\.|\.(?:{_SUFFIXES}|txt|[a-z]+/)|^#|: ?5\d\d$|scan"


def why_no_answer(text: str) -> str:
    """Why a text is no answer but a sign of one that is elsewhere, or "" if it may be an answer."""
    if len(text) > LONGEST_NOTE:
        return ""
    if re.fullmatch(_SHEET_ERROR, text):
        return (
            f"The spreadsheet shows the error {text} in place of the answer. "
            "Download the answers again and upload them unopened, or mark this one by hand."
        )
    if phrases("picture", "scanner").search(_plain(text)) and not _own_words(text):
        return SCAN.format("The answer")
    linked = _ADDRESS.sub(_HERE, text)
    named = "\n".join(map(_without_file_names, linked.split("\n")))
    if not (_is_note(named) or _tells_of_handing_in(named)):
        return ""
    if linked != text:
        return _only("a link", text, "Open it")
    return _only(
        "a file's name" if named != linked else "a note that points elsewhere", text, "Find the work"
    )


def _only(what: str, text: str, remedy: str) -> str:
    return f'The answer is only {what} ("{" ".join(text.split())}"). {remedy} and mark it by hand.'


def _plain(text: str) -> str:
    return " ".join(_WORD.findall(fold(text.casefold())))


def _without_file_names(line: str) -> str:
    """A name may hold spaces, so a short line that ends in one is taken whole, unless it is a sentence."""
    bare = re.sub(_SIZE_OR_TYPE, "", line).strip()
    suffixes = _SUFFIXES + "|txt" * _has(_plain(bare), "work")
    before = bare.split()[:-1]
    is_sentence = (
        len(before) > 7
        or re.search(r"[.!?] |, see | \([^)]+\.\w+\)$", bare)
        or _has(_plain(" ".join(before[:1] + before[-1:])), "sentence")
        or _has(_plain(" ".join(before)), "copula")
    )
    if re.search(rf"(?i)[\w)]\.(?:{suffixes})[\"”\])]?$", bare) and not is_sentence:
        return _HERE
    return _FILE.sub(_HERE, bare) if _FILE.search(bare) else line


def _is_note(text: str) -> bool:
    """It points to something, and has no clause that says anything else."""
    said = []
    may_sign = False
    lines = [line for line in text.split("\n") if not (_is_name(line) and " " in line.strip())]
    for sentence in _SENTENCE_END.split("\n".join(lines)):
        is_excuse = False
        for clause in re.split(rf"[,;:(){_HERE}]| [-–—] ", sentence):
            words = _plain(clause)
            is_excuse = is_excuse or _has(words, "excuse")
            is_courtesy = bool(phrases("note", "courtesy").match(words)) and len(words.split()) <= 10
            if not (is_excuse or is_courtesy or (may_sign and _is_name(clause)) or _only_points(clause)):
                return False
            may_sign = may_sign or is_courtesy or _points_elsewhere(words)
            said.append(words)
    return _HERE in text or any(map(_points_elsewhere, said))


def _tells_of_handing_in(text: str) -> bool:
    """A note in freer words: one sentence says how the work was sent, and the others are small talk."""
    sentences = [each for each in _SENTENCE_END.split(text) if _plain(each)]
    notes = [each for each in sentences if _hands_in(each)]
    return bool(notes) and all(each in notes or _is_small_talk(each) for each in sentences)


def _parts(words: str) -> set[str]:
    """Which parts of a covering note these words have. "Attached to the bone" is none."""
    sent, elsewhere, place, means = (
        phrases("handing_in", name).pattern for name in ("sent", "elsewhere", "place", "means")
    )
    parts = {name for name in ("means", "work", "speaker") if phrases("handing_in", name).search(words)}
    found = {
        "work": _has(words, "work"),
        "sent": re.search(rf"{sent}(?! {elsewhere})|{place}(?: \w+){{0,2}} {means}", words),
    }
    return parts | {name for name in found if found[name]}


def _hands_in(sentence: str) -> bool:
    """It takes "I" or "you" to tell "I sent my essay by mail" from "Wallace sent his essay by mail"."""
    words = _plain(sentence)
    parts = _parts(words)
    if "sent" not in parts or len(words.split()) > 30 or phrases("handing_in", "claim").search(words):
        return False
    clauses = [each for each in re.split(r"[,;:(]| [-–—] ", sentence) if _plain(each)]
    opening = takewhile(lambda clause: not _parts(_plain(clause)) - {"speaker"}, clauses)
    is_personal = "speaker" in parts or bool(phrases("handing_in", "sent").match(words))
    is_handed = is_personal and phrases("handing_in", "handed").search(words)
    is_note = (is_personal and "means" in parts) or (
        "work" in parts and (is_handed or _has(words, "attached"))
    )
    return bool(is_note) and all(_parts(_plain(clause)) or _is_small_talk(clause) for clause in opening)


def _is_small_talk(text: str) -> bool:
    words = _plain(text)
    is_about_work = "speaker" in (parts := _parts(words)) and len(parts) > 1
    is_polite = _has(words, "excuse") or phrases("note", "courtesy").match(words)
    return bool(is_polite or _only_points(text) or is_about_work) and len(words.split()) <= 20


def _has(words: str, *lists: str) -> bool:
    return bool(phrases("note", *lists).search(words))


def _points_elsewhere(words: str) -> bool:
    is_sent_there = _has(words, "pointing") or (_has(words, "work") and _has(words, "inside"))
    is_own_image = _has(words, "image") and (_has(words, "work") or len(words.split()) <= 3)
    return _has(words, "attached") or (is_sent_there and (_has(words, "holder") or is_own_image))


def _is_name(text: str) -> bool:
    """Perhaps with a class: "Ada Quill, 9B"."""
    words = _WORD.findall(text)
    is_capitalised = all(word[0].isupper() or word[0].isdigit() for word in words)
    return (
        0 < len(words) <= 4 and words[0].istitle() and is_capitalised and not _points_elsewhere(_plain(text))
    )


def _only_points(clause: str) -> bool:
    """Its words are those of any covering note, but for the title of the work."""
    words = _plain(clause)
    names_work = _has(words, "work")
    gives_answer = re.search(rf"{phrases('note', 'copula').pattern} [\dA-Z]", clause)  # "The answer is 42"
    if names_work and (_points_elsewhere(words) or not gives_answer):
        words = _without_title(clause)
    return not phrases("note", *_NOTE_WORDS).sub("", words).replace(_HERE, "").strip()


def _without_title(clause: str) -> str:
    """Both "my Darwin essay" and "my essay on natural selection" become "my essay"."""
    work, about, copula = (phrases("note", name).pattern for name in ("work", "about", "copula"))
    words = _plain(re.sub(r"(?<=\s)[A-Z]\w*|\d+", " ", clause))
    words = re.sub(rf"({work}) {about}(?: (?!{copula})\w+){{1,6}}", r"\1", words)
    return re.sub(rf"(^|\b(?:my|the|our) )\w+ (?={work})", r"\1", words)


def _own_words(text: str) -> int:
    """The words in sentences, other than a name, a title, a printed question or a remark on the picture."""
    count = 0
    for sentence in re.split(r"(?<=[.!?])\s+|\n", text):
        words, plain = _WORD.findall(sentence), _plain(sentence)
        small = sum(word.isalpha() and not word[0].isupper() for word in words)
        is_prose = (
            small >= 4
            or (small and (sentence.endswith((".", "!", "。")) or sentence[0].islower()))
            or "=" in sentence
        )
        is_aside = (
            sentence.endswith(("?", ":"))
            or (phrases("picture", "printed").match(plain.lstrip("0123456789 ")) and len(words) < 30)
            or (len(words) < 20 and (phrases("picture", "mention").search(plain) or _has(plain, "excuse")))
            or (len(words) < 20 and _only_points(sentence))
        )
        count += len(words) if is_prose and not is_aside else 0
        if count > 10_000:
            break
    return count
