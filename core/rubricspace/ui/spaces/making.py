"""Starting a build or an import, and watching it. Jobs outlive a refresh of the page."""

from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from rubricspace.errors import InputError
from rubricspace.files import DOCUMENT_SUFFIXES, TABLE_SUFFIXES
from rubricspace.spaces import Recipe
from rubricspace.spaces.catalogue import place_for
from rubricspace.spaces.job import Job, clear_interrupted
from rubricspace.spaces.recipe import MAX_DIMENSIONS
from rubricspace.text import LANGUAGES
from rubricspace.ui import errors, show, state

TAB = "spaces.tab"
_JOBS: dict[Path, Job] = {}
_MATERIAL = (*DOCUMENT_SUFFIXES, *TABLE_SUFFIXES, ".zip", ".xml", ".bz2")
_FORMS = {
    "stem": "Stems: evolve and evolving are one",
    "lemma": "Dictionary forms: mouse and mice are one",
    "word": "Exact words",
}
_WEIGHTINGS = {"log-entropy": "Log-entropy", "tf-idf": "TF-IDF", "none": "None"}
_SCALINGS = {"even": "Evened out", "plain": "Plain, as in textbook LSA"}


def build_form() -> None:
    with st.form("spaces.build", border=False):
        files = st.file_uploader(
            "Course material: textbook chapters, notes, articles",
            type=_MATERIAL,
            accept_multiple_files=True,
            help="The more on the subject, the better. Leave students' answers out.",
        )
        name, language = _name_and_language("build")
        with st.expander("Settings"):
            settings = _settings()
        if st.form_submit_button("Build", type="primary"):
            _start(name, Recipe.of({"language": language, **settings}), files, vectors=False)
    with st.expander("Wikipedia, and files too large to upload", type="compact"):
        st.markdown("Build these in a terminal. The space then appears on this page.")
        dump = "enwiki-latest-pages-articles.xml.bz2"
        st.code(f"rubricspace space build Wikipedia {dump} --recipe wikipedia-en", language=None)


def import_form() -> None:
    with st.form("spaces.import", border=False):
        file = st.file_uploader(
            "A word2vec, GloVe or fastText file", help="Text or binary, also compressed as .gz."
        )
        name, language = _name_and_language("import")
        if st.form_submit_button("Import", type="primary"):
            _start(name, Recipe.of({"language": language}), [file] if file else [], vectors=True)
    with st.expander("Files too large to upload", type="compact"):
        st.markdown("Import these in a terminal. The space then appears on this page.")
        st.code("rubricspace space import fastText cc.es.300.vec.gz --language es", language=None)


def _name_and_language(form: str) -> tuple[str, str]:
    current, (left, right) = state.current(), st.columns(2)
    name = left.text_input("Name", max_chars=60, placeholder="The file's name", key=f"spaces.{form}.name")
    first = list(LANGUAGES).index(current.rubric.language) if current else 0
    return name, right.selectbox(
        "Language", LANGUAGES, first, LANGUAGES.__getitem__, f"spaces.{form}.language"
    )


def _settings() -> dict[str, object]:
    left, right = st.columns(2)
    return {
        "dimensions": left.number_input(
            "Dimensions", 1, MAX_DIMENSIONS, 300, 50, help="A short text gets as many as it can support."
        ),
        "form": right.selectbox("Word forms", _FORMS, format_func=_FORMS.__getitem__),
        "weighting": left.selectbox(
            "Word weights",
            _WEIGHTINGS,
            format_func=_WEIGHTINGS.__getitem__,
            help="Both weightings make a word count less the more widely it is used.",
        ),
        "scaling": right.selectbox(
            "Word vectors",
            _SCALINGS,
            format_func=_SCALINGS.__getitem__,
            help="Evening out keeps common words from drowning out rare ones.",
        ),
    }


def _start(name: str, recipe: Recipe, files: list[UploadedFile], vectors: bool) -> None:
    with errors.refusals():
        if not files:
            raise InputError("There is no file yet. Add one above.")
        place = place_for(name.strip() or files[0].name.partition(".")[0], state.workspace().spaces)
        _JOBS[place] = Job(place, recipe, [(file.name, file.getvalue()) for file in files], vectors)
        st.rerun()


def jobs(home: str) -> None:
    """Say how each job ended, turning to the tab `home` if it went well, and show those still running."""
    folder = state.workspace().spaces
    for job in _jobs_in(folder):
        if job.wait(0):
            _JOBS.pop(job.place, None)
            if job.error:
                show.error(f'"{job.place.name}" was not made. {job.error}')
            elif job.saved:
                show.success(f'"{job.place.name}" is ready.')
                st.session_state[TAB] = home
            else:
                show.info(f'"{job.place.name}" was cancelled. Nothing was saved.')
    for name in clear_interrupted(folder):
        show.warning(f'The build of "{name}" was interrupted. Nothing was saved or harmed. Start it again.')
    if _jobs_in(folder):
        _progress(folder)


def _jobs_in(folder: Path) -> list[Job]:
    return [job for job in list(_JOBS.values()) if job.place.parent == folder]


@st.fragment(run_every=0.5)
def _progress(folder: Path) -> None:
    running = _jobs_in(folder)
    if not running or any(job.wait(0) for job in running):
        st.rerun()
    for job in running:
        row = st.container(border=True, horizontal=True, vertical_alignment="center")
        row.progress(float(job.share), show.plain(f"{job.place.name}: {job.step}"))
        row.button("Cancel", key=f"spaces.cancel.{job.place.name}", on_click=job.cancel)
