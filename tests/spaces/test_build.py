import pickle
import tempfile

import numpy as np
import pytest
from gensim import corpora, matutils, models
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, sparse
from sklearn.decomposition import TruncatedSVD

import rubricspace as rs
from rubricspace import bundled
from rubricspace.spaces import Recipe, counts, svd
from rubricspace.spaces.documents import split
from rubricspace.spaces.explore import similarity
from rubricspace.text import tokenize

PLAIN = {"form": "word", "scaling": "plain", "min_documents": 1}


def cosines(vectors):
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit @ unit.T


def weighted_matrix(space, documents):
    """The matrix that the space decomposed, with the space's own columns."""
    table = space.tables[0]
    tokens = tokenize(documents)
    matrix = tokens.counts(table.rows(tokens.words, "en"), len(table.terms))
    return counts.weighted(matrix, np.arange(len(table.terms)), table.weights)


@pytest.mark.parametrize("size", [48, 1200], ids=["exact", "iterated"])
def test_agrees_with_gensim(topical, size):
    documents = topical[:size]
    words = corpora.Dictionary(text.split() for text in documents)
    bags = [words.doc2bow(text.split()) for text in documents]
    entropy = models.LogEntropyModel(bags)
    lsi = models.LsiModel(entropy[bags], 12, words, power_iters=8, random_seed=0)

    space = rs.build_space(documents, dimensions=12, **PLAIN)

    table = space.tables[0]
    assert sorted(table.terms) == sorted(words.token2id)
    assert table.weights == pytest.approx([entropy.entr[words.token2id[t]] for t in table.terms], abs=1e-6)
    assert table.singular_values == pytest.approx(lsi.projection.s, rel=1e-3)
    theirs = matutils.corpus2dense(lsi[entropy[bags[:40]]], 12).T
    assert cosines(space.project(documents[:40])) == pytest.approx(cosines(theirs), abs=0.01)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("corpus", ["generated", "textbook"])
def test_captures_the_variance_that_scikit_learn_does(topical, corpus, streamed):
    documents, dimensions = topical, 60
    if corpus == "textbook":
        path = bundled.ROOT.parent / "shared/corpus/biology.txt"
        if not path.exists():
            pytest.skip("no textbook corpus")
        documents, dimensions = path.read_text("utf-8").split("\n\n"), 300
    space = rs.build_space(documents, dimensions=dimensions, scaling="plain", streamed=streamed)
    matrix, ours = weighted_matrix(space, documents), space.tables[0].vectors
    theirs = TruncatedSVD(dimensions, random_state=0).fit(matrix).components_.T
    assert ours.T @ ours == pytest.approx(np.eye(dimensions), abs=1e-3)
    assert np.square(matrix @ ours).sum() >= 0.99 * np.square(matrix @ theirs).sum()


@given(st.integers(1, 90), st.integers(1, 90), st.integers(1, 8), st.integers(1, 12))
def test_a_matrix_of_low_rank_is_decomposed_exactly(rows, columns, rank, spare):
    rng = np.random.default_rng(rows)
    matrix = (rng.normal(size=(rows, rank)) @ rng.normal(size=(rank, columns))).astype(np.float32)
    blocks = [sparse.csr_array(part) for part in np.array_split(matrix, 2)]
    vectors, values = svd.truncated_svd(blocks, rank + spare, lambda share: None)
    assert values == pytest.approx(linalg.svdvals(matrix)[: min(rows, columns, rank)], rel=1e-3)
    assert matrix @ vectors @ vectors.T == pytest.approx(matrix, abs=1e-2)


@pytest.mark.parametrize(
    ("weighting", "cat", "dog"),
    [
        ("log-entropy", 1 + (0.75 * np.log(0.75) + 0.25 * np.log(0.25)) / np.log(4), 1),
        ("tf-idf", np.log(4 / 2) / np.log(4), 1),
        ("none", 1, 1),
    ],
)
def test_weights_follow_their_formulas(weighting, cat, dog):
    space = rs.build_space(["cat cat cat", "the cat and dog", "", "bird"], weighting=weighting)
    assert space.embed(["cat", "dog", "the", "fish"])[1] == pytest.approx([cat, dog, 0, 0])


def test_even_vectors_follow_their_formula(paragraphs, space):
    plain = rs.build_space(paragraphs, dimensions=20, scaling="plain").tables[0]
    scaled = plain.vectors * plain.singular_values**0.25
    expected = scaled / np.linalg.norm(scaled, axis=1, keepdims=True) ** 0.5
    assert space.tables[0].vectors == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("language", "form", "seen", "asked", "known"),
    [
        ("en", "word", "mice evolved", "evolving", False),
        ("en", "stem", "mice evolved", "evolving", True),
        ("en", "stem", "mice evolved", "mouse", False),
        ("en", "lemma", "mice evolved", "mouse", True),
        ("es", "stem", "árboles", "arbol", True),
        ("es", "lemma", "crecieron", "crezca", True),
        ("de", "lemma", "Bäume wuchsen", "baum", True),
        ("de", "lemma", "Bäume wuchsen", "wächst", True),
        ("pt", "lemma", "fizeram árvores", "árvore", True),
        ("fr", "lemma", "chevaux", "cheval", True),
    ],
)
def test_forms(language, form, seen, asked, known):
    assert rs.build_space([seen], language, form=form).knows([asked])[0] == known


def test_a_small_corpus_gets_what_it_supports_and_says_so(space):
    small = rs.build_space(["Cats purr.", "Dogs bark.", "Dogs bark.", "Birds sing."])
    assert small.dimensions == 3
    assert "3 of the 300" in small.notes[0]
    assert space.notes == ()


def test_repeated_paragraphs_add_no_dimensions(paragraphs):
    assert rs.build_space(paragraphs[:7] * 200, dimensions=20).dimensions == 7


def test_boilerplate_does_not_crowd_out_the_rest(paragraphs):
    boilerplate = " ".join(f"legal{number}" for number in range(60))
    assert rs.build_space([boilerplate] * 10_000 + paragraphs * 2, dimensions=20).dimensions == 20


def test_words_of_one_topic_are_near_though_they_never_meet(topical):
    space = rs.build_space([t for t in topical if not {"t3x5", "t3x6"} <= set(t.split())], dimensions=13)
    assert similarity(space, "t3x5", "t3x6") > 0.8 > 0.3 > similarity(space, "t3x5", "t4x6")


@pytest.mark.parametrize("memory", [10**9, 10_000], ids=["in memory", "beyond memory"])
def test_blocks_and_streaming_give_the_same_space(topical, memory, monkeypatch, tmp_path):
    whole = rs.build_space(topical, dimensions=12)
    monkeypatch.setattr("rubricspace.spaces.lsa.BATCH_CHARACTERS", 20_000)
    monkeypatch.setattr(counts, "BLOCK_DOCUMENTS", 250)
    monkeypatch.setattr(counts, "MEMORY_CELLS", memory)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    spilled = []

    def progress(share, step):
        spilled.extend(tmp_path.rglob("*.npz"))

    parts = rs.build_space(iter(topical), dimensions=12, progress=progress)
    assert parts.origin["streamed"] == bool(spilled) == (memory == 10_000)
    assert not list(tmp_path.iterdir())
    assert cosines(parts.project(topical[:30])) == pytest.approx(
        cosines(whole.project(topical[:30])), abs=0.03
    )


@pytest.mark.parametrize("streamed", [False, True])
def test_a_build_repeats_exactly(topical, streamed):
    first, second = (rs.build_space(topical, dimensions=12, streamed=streamed) for _ in range(2))
    assert np.array_equal(first.tables[0].vectors, second.tables[0].vectors)


def test_limits_on_documents_and_terms(topical):
    space = rs.build_space(["short", *topical], dimensions=5, min_words=2, max_documents=100, max_terms=30)
    assert (space.origin["documents"], len(space.tables[0].terms)) == (100, 30)
    assert list(space.knows(["t99x0", "short"])) == [True, False]


def test_progress_rises_and_can_cancel(topical):
    shares = []
    rs.build_space(topical, dimensions=12, progress=lambda share, step: shares.append(share))
    assert shares == sorted(shares) and len(set(shares)) > 3 and shares[-1] <= 1

    def cancel(share, step):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rs.build_space(topical, progress=cancel)


def test_fewer_dimensions_equal_a_smaller_build(paragraphs):
    cut, built = (
        rs.build_space(paragraphs, dimensions=60).first(30),
        rs.build_space(paragraphs, dimensions=30),
    )
    assert cut.project(paragraphs) == pytest.approx(built.project(paragraphs), abs=1e-4)


def test_a_space_pickles(space, paragraphs):
    assert np.array_equal(pickle.loads(pickle.dumps(space)).project(paragraphs), space.project(paragraphs))


@pytest.mark.parametrize(
    ("paragraphs", "settings", "cause"),
    [
        ([], {}, "no usable words"),
        (["the of", "🙂"], {}, "no usable words"),
        (["cats", float("nan")], {}, "Item 2"),
        (["cats", "dogs"], {"min_documents": 2}, "No word occurs in 2"),
        (["cats"], {"dimensions": 0}, "dimensions"),
        (["cats"], {"dimensions": 10**9}, "1000"),
        (["cats"], {"language": "xx"}, "language"),
        (["cats"], {"weighting": "bm25"}, "log-entropy"),
        (["cats"], {"stemming": True}, 'no setting "stemming"'),
    ],
)
def test_refusals_name_the_cause(paragraphs, settings, cause):
    with pytest.raises(rs.InputError, match=cause):
        rs.build_space(paragraphs, **settings)


@given(st.lists(st.text("ab c\n.é树ש🙂", max_size=30), max_size=8), st.booleans())
def test_any_text_gives_a_finite_space_or_a_refusal(paragraphs, streamed):
    try:
        space = rs.build_space(paragraphs, streamed=streamed)
    except rs.InputError:
        return
    assert 1 <= space.dimensions <= len(paragraphs)
    assert np.isfinite(space.project(paragraphs)).all()


@pytest.mark.parametrize(
    "text",
    [
        "One two\nthree.\n\nFour five.",
        "One two three.\nFour five.\n",
        "One two\r\nthree\r\n\r\n\r\nFour five.",
    ],
)
def test_paragraphs_are_found_however_lines_break(text):
    assert [len(piece.split()) for piece in split([text], Recipe())] == [3, 2]


@pytest.mark.parametrize("sentence", ["Cats chase mice all day. ", "cats chase mice all day "])
def test_text_without_breaks_is_cut_between_words(sentence):
    pieces = list(split([sentence * 1000], Recipe()))
    assert len(pieces) >= 8
    assert " ".join(pieces).split() == (sentence * 1000).split()
