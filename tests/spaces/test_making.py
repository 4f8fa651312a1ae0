"""Spaces made from files, by a job and by the command."""

import bz2
import io
import os
import signal
import subprocess
import sys
import time
import zipfile
from xml.sax.saxutils import escape

import pandas as pd
import pytest

import rubricspace as rs
from rubricspace.bundled import ROOT
from rubricspace.cli import main
from rubricspace.places import spaces_folder
from rubricspace.spaces import Recipe, default_space, from_files
from rubricspace.spaces.catalogue import saved_spaces
from rubricspace.spaces.job import Job, clear_interrupted

CORPUS, RUBRIC = ROOT / "spaces/darwin.txt", ROOT / "sample_data/darwin/rubric.toml"
posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes and signals")


@pytest.fixture
def folder():
    return spaces_folder()


@pytest.fixture
def run(capsys):
    def command(*arguments):
        with pytest.raises(SystemExit) as end:
            main(["space", *map(str, arguments)])
        return end.value.code or 0, *capsys.readouterr()

    return command


@pytest.fixture
def endless(tmp_path):
    """A source that is never finished."""
    os.mkfifo(tmp_path / "endless.xml")
    return tmp_path / "endless.xml"


def built_from(*paths, **settings):
    return from_files.build_from_files(Recipe(**settings), paths, lambda share, step: None)


def dump(path, texts):
    def page(namespace, text):
        body = (
            f"<title>T</title><ns>{namespace}</ns><id>1</id><revision><text>{escape(text)}</text></revision>"
        )
        return f"<page>{body}</page>"

    markup = (
        "{{Infobox\n| name = zzbox\n}}\n[[Archivo:zzfile.jpg|thumb|A [[zzcaption]]]]\n"
        "'''[[zztarget|Linked]]''' %s<ref>zznote</ref>\n\n== zzheading ==\nLatersection %s\n* zzlist\n"
        "[[Categoría:zzcategory]]"
    )
    pages = [page(0, markup % (text, text)) for text in texts]
    pages += [page(1, f"zztalk {texts[0]}"), page(0, f"#REDIRECCIÓN [[zzredirect]] {texts[0]}")]
    xml = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo/>{"".join(pages)}</mediawiki>'
    path.write_bytes(bz2.compress(xml.encode()))
    return path


def test_every_container_gives_the_same_space(tmp_path, paragraphs, monkeypatch):
    (tmp_path / "notes").mkdir()
    with zipfile.ZipFile(tmp_path / "notes.zip", "w") as archive:
        for number, paragraph in enumerate(paragraphs):
            archive.writestr(f"{number:03}.txt", paragraph)
            (tmp_path / f"notes/{number:03}.html").write_text(f"<p>{escape(paragraph)}</p>", "utf-8")
    pd.DataFrame({"id": range(len(paragraphs)), "text": paragraphs}).to_csv(
        tmp_path / "notes.csv", index=False
    )
    (tmp_path / "notes.txt").write_text("\n\n".join(paragraphs), "utf-16", newline="\r\n")
    spaces = [built_from(tmp_path / name) for name in ("notes", "notes.zip", "notes.csv", "notes.txt")]
    monkeypatch.setattr(from_files, "MAX_UPLOAD_BYTES", 10)
    spaces.append(built_from(tmp_path / "notes.txt"))
    for space in spaces:
        assert space.tables[0].singular_values == pytest.approx(
            rs.build_space(paragraphs).tables[0].singular_values
        )


def test_unreadable_files_are_named(tmp_path):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.4")
    assert "scan.pdf" in built_from(CORPUS, tmp_path / "scan.pdf").notes[-1]
    with pytest.raises(rs.InputError, match=r"scan\.pdf"):
        built_from(tmp_path / "scan.pdf")


def test_text_in_another_language_is_refused():
    with pytest.raises(rs.InputError, match="reads as Spanish, not English"):
        built_from(ROOT / "spaces/strangler_trees.txt")


@pytest.mark.parametrize("openings", [False, True])
def test_only_the_prose_of_wikipedia_articles_is_read(tmp_path, paragraphs, openings):
    space = built_from(dump(tmp_path / "wiki.xml.bz2", paragraphs[:9]), form="word", openings=openings)
    assert space.origin["documents"] == (9 if openings else 18)
    assert list(space.knows(["linked", "latersection"])) == [True, not openings]
    assert not [term for term in space.tables[0].terms if term.startswith("zz")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda whole: whole[:-50], "breaks off"),
        (lambda whole: b"junk" + whole, "not a readable Wikipedia dump"),
        (lambda whole: bz2.compress(b"<notes><a/></notes>"), "not a readable Wikipedia dump"),
    ],
)
def test_a_bad_dump_is_refused(tmp_path, paragraphs, change, cause):
    path = dump(tmp_path / "wiki.xml.bz2", paragraphs)
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(rs.InputError, match=cause):
        built_from(path)


@pytest.mark.parametrize(("language", "corpus"), [("en", "darwin"), ("es", "strangler_trees")])
def test_the_wikipedia_recipes_run(run, tmp_path, language, corpus):
    paragraphs = (ROOT / f"spaces/{corpus}.txt").read_text("utf-8").strip().split("\n\n")
    path = dump(tmp_path / "pages-articles.xml.bz2", paragraphs)
    assert run("build", "wiki", path, "--recipe", f"wikipedia-{language}", "--dimensions", 10)[0] == 0
    header = saved_spaces()["wiki"]
    assert (header.language, header.tables[0].dimensions, header.origin["max_terms"]) == (
        language,
        10,
        40_000,
    )


def test_the_default_recipe_makes_the_default_space(run, tmp_path, paragraphs):
    assert run("build", tmp_path / "mine", CORPUS, "--recipe", "default")[0] == 0
    expected = default_space(rs.Rubric(source=CORPUS.read_text("utf-8"))).project(paragraphs[:5])
    got = rs.load_space(tmp_path / "mine").project(paragraphs[:5])
    assert got @ got.T == pytest.approx(expected @ expected.T, rel=1e-3)


def test_the_commands_explore_a_saved_space(run, space, folder):
    rs.save_space(space, folder / "Biology")
    assert "Biology: English · LSA of" in run("list")[1]
    assert len(pd.read_csv(io.StringIO(run("nearest", "Biology", "fossil", "--count", 4)[1]))) == 4
    assert run("similarity", "default+Biology", "fossil", "Fossil!", "--rubric", RUBRIC)[1] == "1.0000\n"
    values = pd.read_csv(io.StringIO(run("values", folder / "Biology")[1])).value
    assert list(values) == pytest.approx(space.tables[0].singular_values, abs=1e-3)
    _, unknown, summary = run("known", "Biology", RUBRIC.with_name("answers.csv"))
    assert (
        "The space knows" in summary and not space.knows(list(pd.read_csv(io.StringIO(unknown)).word)).any()
    )
    assert run("delete", "Biology")[0] == 0 and not saved_spaces()


@pytest.mark.parametrize("words", [("nearest", "lsa", "finch"), ("values", "lsa"), ("known", "lsa", CORPUS)])
def test_exploring_never_writes_over_the_rubric(run, tmp_path, words):
    (rubric := tmp_path / "rubric.toml").write_bytes(RUBRIC.read_bytes())
    assert run(*words, "--rubric", rubric, "-o", rubric)[0] == 2
    assert rubric.read_bytes() == RUBRIC.read_bytes()


def test_the_command_imports_vectors(run, tmp_path):
    (tmp_path / "glove.txt").write_text("gato 1 0\nperro 0 1\n")
    status, output, _ = run("import", "glove", tmp_path / "glove.txt", "--language", "es")
    assert status == 0 and "Spanish · imported word vectors · 2 words" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build", "x", CORPUS, "missing.txt"], "Cannot open missing.txt"),
        (["build", "x", CORPUS, "--recipe", "wikipedia"], "wikipedia-en, wikipedia-es"),
        (["build", "x", CORPUS, "--recipe", CORPUS], "not valid TOML"),
        (["build", "x", CORPUS, "--form", "roots"], "lemma"),
        (["build", "x", CORPUS, "--language", "de"], "reads as English"),
        (["nearest", "lsa", "cat"], "--rubric"),
        (["nearest", "x", "cat"], 'no space "x"'),
    ],
)
def test_the_command_refuses_with_one_message(run, folder, arguments, cause):
    status, output, message = run(*arguments)
    assert (status, output) == (2, "") and cause in message
    assert not list(folder.glob("*"))


def building(source):
    """The command, once it has begun to read `source`."""
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # even under nohup
    script = f"{listen}; from rubricspace.cli import main; main()"
    command = [sys.executable, "-c", script, "space", "build", "new", source]
    program = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    assert any(f"Reading {source.name}" in line for line in program.stderr)
    return program


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@posix
@pytest.mark.parametrize("end", ["cancelled", "killed"])
def test_a_stopped_build_leaves_nothing(end, folder, endless, space):
    rs.save_space(space, folder / "old")
    job = Job(folder / "new", Recipe(), [CORPUS, endless])
    try:
        until(lambda: "endless" in job.step)
        assert clear_interrupted() == []
        with pytest.raises(rs.InputError, match="being built already"):
            Job(folder / "new", Recipe(), [CORPUS])
        if end == "killed":
            os.kill(job.pid, signal.SIGKILL)
            assert job.wait(60) and "stopped before its end" in job.error
    finally:
        job.cancel()
    assert not job.saved and bool(job.error) == (end == "killed")
    assert [path.name for path in folder.iterdir()] == ["old"]
    assert rs.load_space(folder / "old").dimensions == 20


@posix
def test_ctrl_c_cancels_the_command(folder, endless):
    with building(endless) as program:
        program.send_signal(signal.SIGINT)
        assert "Traceback" not in program.stderr.read()
    assert not list(folder.iterdir())


@posix
def test_killing_the_program_ends_its_build_and_harms_nothing(folder, endless):
    with building(endless) as program, endless.open("wb", buffering=0) as pipe:
        program.kill()
        with pytest.raises(BrokenPipeError):  # its reader has ended too
            until(lambda: not pipe.write(b" "))
    assert not saved_spaces()
    assert clear_interrupted() == ["new"] and not list(folder.iterdir())


@posix
@pytest.mark.parametrize("streamed", [[], ["--streamed"]])
def test_a_build_that_cannot_write_says_so(folder, streamed):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))"
    script = f"{limit}; from rubricspace.cli import main; main()"
    command = [sys.executable, "-c", script, "space", "build", "new", CORPUS, *streamed]
    ended = subprocess.run(
        command, capture_output=True, text=True, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    )
    assert ended.returncode == 2 and 'Cannot write the space "new"' in ended.stderr
    assert not list(folder.iterdir())
