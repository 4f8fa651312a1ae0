import contextlib
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rubricspace import Axis, InputError, Rubric

FILE = """format = 1
title = "Évolution des espèces"
language = "FR"
source = "Les espèces changent au fil des générations, et les êtres les mieux adaptés survivent à l'été."

[[axes]]
name = "Sélection"
points = 2
descriptors = ["adaptés", "survivre"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "rubric.toml"
    path.write_text(FILE, encoding, newline="\r\n")
    rubric = Rubric.load(path)
    assert rubric == Rubric.parse(FILE)
    assert (rubric.title, rubric.language, rubric.is_summary) == ("Évolution des espèces", "fr", True)


@given(st.text(), st.lists(st.text(), max_size=3), st.floats(0.01, 1000))
def test_a_rubric_survives_its_file(source, descriptors, points):
    rubric = Rubric(source=source, axes=[Axis(name="A", points=points, descriptors=descriptors)])
    assert Rubric.parse(rubric.to_toml()) == rubric


def test_an_axis_keeps_its_id_when_renamed():
    rubric = Rubric.parse(FILE)
    renamed = rubric.replace(axes=[{**dict(rubric.axes[0]), "name": "Other"}])
    assert Rubric.parse(renamed.to_toml()).axes[0].id == rubric.axes[0].id


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('title = "x"', "nothing to score against"),
        (FILE.replace("points = 2", "points = "), "line 8"),
        (FILE.replace("format = 1", "format = 3"), "format 3.*Update"),
        (FILE.replace("points = 2", "points = -1"), '"Sélection" has a wrong "points"'),
        (FILE.replace("descriptors", "descriptor"), 'Did you mean "descriptors"'),
        (FILE.replace('"FR"', '"xx"'), "wrong \"language\".*'en'"),
        (FILE + "best_of = 1", "above the first"),
        (
            FILE + '[[axes]]\nname = "B"\ndescriptors = "Survivre, adaptés"',
            '"Sélection" and "B" have the same',
        ),
        (FILE + '[[axes]]\nname = "sélection"\ndescriptors = "x"', "Two axes are named"),
        (FILE + '[[axes]]\nname = "B"', '"B" has no descriptors'),
        (FILE + "[[axes]]\npoints = 1", "Axis 2 has no name"),
        ("best_of = 2\n" + FILE, "any 2 axes"),
        ("min_words = 9\nmax_words = 3\n" + FILE, "Swap"),
        (FILE + "".join(f'[[axes]]\nname = "{i}"\ndescriptors = "w{i}"\n' for i in range(50)), "limit is 50"),
    ],
)
def test_a_rubric_that_cannot_work_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "rubric.toml").write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        Rubric.load(tmp_path / "rubric.toml")


def test_a_background_file_is_read_only_from_beside_the_rubric(tmp_path):
    (tmp_path / "task").mkdir()
    (tmp_path / "task/course.txt").write_text("Course text.")
    (tmp_path / "private.txt").write_text("Private.")
    assert Rubric.parse('background_file = "course.txt"', tmp_path / "task").background == "Course text."
    with pytest.raises(InputError, match="beside the rubric"):
        Rubric.parse('background_file = "../private.txt"', tmp_path / "task")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(list(Axis.model_fields)), inner)
    ),
    max_leaves=5,
)


@given(
    st.dictionaries(st.sampled_from(list(Rubric.model_fields)), VALUES, max_size=2),
    st.binary(),
    st.integers(0, 200),
)
def test_any_input_gives_a_rubric_or_a_refusal(data, noise, at):
    with contextlib.suppress(InputError):
        assert isinstance(Rubric.from_dict(data).check(), Rubric)
    with contextlib.suppress(InputError):
        assert isinstance(Rubric.parse(FILE.encode()[:at] + noise + FILE.encode()[at:]).check(), Rubric)


@pytest.mark.parametrize(
    "text",
    [
        FILE.replace("\n", "\r"),
        FILE.replace(" = ", "\xa0=\u202f").replace('", "', '",\xa0"').replace("\n\n", "\n\xa0\u200b\n"),
        f"```toml\n{FILE}```\n",
        f"Here is the rubric:\n\n```\n{FILE}```\nChange the points as you like.",
    ],
)
def test_a_file_from_a_chat_or_a_word_processor_reads_the_same(text):
    assert Rubric.parse(text) == Rubric.parse(FILE)


def test_strings_keep_their_spaces_and_fences_and_errors_their_lines():
    question = "Pourquoi\xa0?\n```\nx = 1\n```"
    for text in (f'question = """{question}"""\n{FILE}', f'```toml\nquestion = """{question}"""\n{FILE}```'):
        assert Rubric.parse(text).question == question
    with pytest.raises(InputError, match="line 4"):
        Rubric.parse("Here:\n```toml\nformat = 1\ntitle = Darwin\n```")


def test_composed_and_decomposed_accents_give_the_same_ids():
    assert Rubric.parse(unicodedata.normalize("NFD", FILE)).axes[0].id == Rubric.parse(FILE).axes[0].id


LEVELS = [{"name": "None", "points": 0}, {"name": "Full", "points": 4}, {"name": "Some", "points": 1}]


def test_levels_run_from_the_best_and_keep_their_proportions():
    assert Axis(name="A", levels=LEVELS).points == 4
    assert [(each.name, each.points) for each in Axis(name="A", points=10, levels=LEVELS).levels] == [
        ("Full", 10),
        ("Some", 2.5),
        ("None", 0),
    ]
    with pytest.raises(InputError, match='"None" and "None" of "A" have the same points'):
        Rubric().replace(axes=[{"name": "A", "levels": [*LEVELS, LEVELS[0]]}])
    with pytest.raises(InputError, match='Level 2 of the criterion "A" has no points'):
        Rubric().replace(by_hand=[{"name": "A", "levels": [LEVELS[0], {"name": "B"}]}])


@pytest.mark.parametrize(
    "new",
    [
        {"detail": 2},
        {"by_hand": [{"name": "Style"}]},
        {"axes": [{"name": "A", "levels": LEVELS}]},
        {"misconceptions": [{"name": "A", "counter_examples": "No."}]},
    ],
)
def test_a_file_has_format_2_only_if_it_needs_it(new):
    old = Rubric.parse(FILE)
    assert old.to_toml().startswith("format = 1\n")
    assert old.replace(**new).to_toml().startswith("format = 2\n")
    assert Rubric.parse(old.replace(**new).to_toml()) == old.replace(**new)


@pytest.mark.parametrize(
    "wrong",
    [{"min_words": 9, "max_words": 3}, {"min_words": 0}, {"best_of": 2}, {"best_of": "x"}, {"by_hand": 3}],
)
def test_no_message_shows_an_internal_name(wrong):
    with pytest.raises(InputError) as refusal:
        Rubric.parse(FILE).replace(**wrong).check()
    assert "_" not in str(refusal.value)
