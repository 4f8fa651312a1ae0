import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rubricspace as rs

SELECTION = "Animals with helpful variations survive and reproduce."


def short(*descriptors, **settings):
    axes = [{"name": f"Idea {i}", "descriptors": words} for i, words in enumerate(descriptors)]
    return rs.Scorer(rs.Rubric.from_dict({"axes": axes, "method": "coverage", **settings}))


def scores(scorer, *texts, column="score"):
    return scorer.score(texts)[column].tolist()


@settings(max_examples=6)
@given(order=st.permutations(range(5)))
def test_the_order_of_axes_plays_no_part(darwin, scorer, answers, order):
    mixed = rs.Scorer(darwin.replace(axes=[darwin.axes[i] for i in order])).score(answers["text"])
    plain = scorer.score(answers["text"]).drop(columns="flags")
    assert mixed[plain.columns].to_numpy() == pytest.approx(plain.to_numpy(), abs=1e-4)


def test_golden_summaries_get_nine_tenths_and_a_blank_nothing(darwin, scorer):
    assert min(scores(scorer, *darwin.golden)) >= 9
    assert scores(scorer, "") == [0]


def test_one_idea_many_times_is_not_many_ideas(scorer):
    one = (
        "Animals with helpful variations survive. The best adapted ones reproduce more often. Their young "
        "must compete again. Over generations natural selection favours the useful variation."
    )
    three = f"The rocks of the Earth are millions of years old. On the Beagle he saw finches. {SELECTION}"
    table = scorer.score([one, three])
    assert 2.9 < table["axis:Natural selection"][0] <= 3
    assert table.filter(like="axis:").iloc[0].sum() < 4 < 6 < table.filter(like="axis:").iloc[1].sum()


def test_evidence_points_at_the_words_and_sentence_that_earned_the_points(scorer):
    text = f"Darwin sailed on the Beagle to the Galapagos. {SELECTION}"
    _, lamarck, voyage, selection, _ = scorer.explain(text).axes
    assert {"Beagle", "Galapagos"} <= {span.of(text) for span in voyage.words}
    assert [span.of(text) for span in selection.sentences] == [SELECTION]
    assert (lamarck.points, lamarck.words) == (0, [])


def test_words_of_like_meaning_earn_most_of_the_points():
    scorer = short("doctor, illness, medicine", kind="summary")
    said, unrelated = scores(
        scorer, "The physician treats the disease with drugs.", "The train left.", column="axis:Idea 0"
    )
    assert said > 0.5 and unrelated == 0


def test_misspellings_cost_next_to_nothing(scorer):
    right = "Geologists like Lyell said Earth is millions of years old. The Beagle saw Galápagos islands."
    wrong = "Geoligists like Lyel said Earth is milions of years old. The Beagel saw Galapogos ilands."
    first, second = scores(scorer, right, wrong)
    assert second == pytest.approx(first, rel=0.03)


@pytest.mark.parametrize(
    ("language", "descriptors", "states", "denies"),
    [
        ("en", "plants, release, oxygen", "Plants release oxygen.", "Plants don't release oxygen."),
        (
            "en",
            "plants, release, oxygen",
            "Plants not only release oxygen.",
            "It is not true that plants release oxygen.",
        ),
        (
            "es",
            "plantas, liberan, oxígeno",
            "Las plantas liberan oxígeno.",
            "Las plantas no liberan oxígeno.",
        ),
        (
            "de",
            "Pflanzen, bilden, Sauerstoff",
            "Pflanzen bilden Sauerstoff.",
            "Pflanzen bilden keinen Sauerstoff.",
        ),
        (
            "pt",
            "plantas, liberam, oxigênio",
            "As plantas liberam oxigênio.",
            "As plantas nunca liberam oxigênio.",
        ),
        (
            "fr",
            "plantes, libèrent, oxygène",
            "Les plantes libèrent l'oxygène.",
            "Les plantes ne libèrent pas d'oxygène.",
        ),
    ],
)
def test_denying_an_idea_earns_less(language, descriptors, states, denies):
    stated, denied = scores(short(descriptors, language=language), states, denies)
    assert stated == 1 and denied < 0.25


def test_where_the_right_answer_denies_affirming_earns_less():
    scorer = short(golden="The enzyme is not consumed.")
    assert (
        scores(scorer, "Enzymes are never consumed.")[0]
        == 10
        > 7
        > scores(scorer, "Enzymes are consumed.")[0]
    )


@pytest.mark.parametrize(
    ("golden", "right", "wrong"),
    [
        ("It increases.", "increase", "It decreases."),
        ("In 1492.", "1492", "1493"),
        ("Hypertonic", "hypertonic solution", "hypotonic"),
        ("No.", "no", "yes"),
        ("The address of a location in memory.", "A memory address", "A kind of loop"),
    ],
)
def test_a_terse_right_answer_gets_full_points_and_its_neighbour_does_not(golden, right, wrong):
    first, second = scores(short(golden=golden), right, wrong)
    assert first > 9.5 and second < 5


def test_a_terse_list_answers_a_short_question():
    scorer = short("glucose, sugar", "oxygen, gas", question="What does photosynthesis produce?")
    assert scores(scorer, "Glucose, oxygen", "oxygen", "photosynthesis") == pytest.approx([2, 1, 0], abs=0.25)


def test_half_an_answer_gets_about_half_however_much_of_the_golden_summary_it_is():
    golden = "Chlorophyll absorbs sunlight. The plant stores glucose as starch."
    scorer = short("sunlight, chlorophyll", "glucose, starch", golden=golden)
    half, none = scores(scorer, "Chlorophyll absorbs sunlight.", "The plant absorbs and stores things.")
    assert 1 <= half < 1.3 and none < 0.8


def test_best_of_gives_full_points_for_any_two():
    scorer = short("wind", "solar", "tides", best_of=2)
    assert scorer.points == 2
    assert scores(scorer, "wind and tides", "wind, solar and tides") == pytest.approx([2, 2])


def test_a_misconception_loses_its_points_only_when_it_is_stated(scorer, answers):
    base = answers["text"][0]
    endings = [
        "He said humans came from monkeys.",
        "Humans did not come from monkeys.",
        "It is a myth that humans came from monkeys.",
        "He saw monkeys.",
    ]
    stated, *others = (scorer.explain(f"{base} {ending}") for ending in endings)
    assert dict(stated.adjustments)["Misconception: Humans come from monkeys"] == pytest.approx(-1)
    assert [span.of(f"{base} {endings[0]}") for span in stated.flags[0].spans] == [endings[0][:-1]]
    assert [explanation.flags for explanation in others] == [[], [], []]


def test_a_misconception_given_only_as_a_sentence_needs_its_rarest_word():
    scorer = short("nectar", misconceptions=[{"name": "Pollen", "examples": "Honey is made from pollen."}])
    texts = ["Honey is made from nectar.", "Bees carry pollen.", "Bees turn pollen into honey."]
    assert scorer.score(texts)["flags"].tolist() == ["", "", "misconception"]


def test_missing_the_word_range_by_a_share_costs_half_that_share():
    table = short("oxygen", min_words=4, max_words=5).score(
        ["It's oxygen", "It is oxygen gas", "It is oxygen gas I think"]
    )
    assert table["score"].tolist() == pytest.approx([0.75, 1, 0.9])
    assert table["flags"].tolist() == ["too-short", "", "too-long"]


def test_off_topic_text_costs_points_only_with_weighting(darwin, answers):
    text = answers["text"][2]
    padded = (
        f"{text} Preheat the oven, whisk the flour with butter and sugar, and bake the pastry until crisp."
    )
    plain, divide, multiply = (
        scores(rs.Scorer(darwin, weighting=w), text, padded) for w in ("none", "divide", "multiply")
    )
    assert plain == pytest.approx([divide[0]] * 2)
    assert multiply[1] < divide[1] < 0.85 * plain[1]


@pytest.mark.parametrize(
    ("question", "golden", "right", "wrong"),
    [
        (
            "What happens to the price?",
            "It increases, as the good is scarce.",
            "It rises as the good is scarce",
            "It falls as the good is scarce",
        ),
        (
            "Is ATP made by mitochondria or chloroplasts?",
            "Mitochondria make ATP.",
            "Mitochondria",
            "Chloroplasts make ATP",
        ),
        ("What is g?", "9.8 m/s²", "9,8 m/s²", "8.9 m/s²"),
        ("Solve 2x + 10 = 4", "x = -3", "-3", "x = 3"),
        ("When did the war end?", "1945", "In 1945", "1944 1946 1947 1948 1949"),
        ("What does a carrot give?", "Vitamin A", "vitamin a", "Vitamin C"),
    ],
)
def test_the_one_word_that_decides_a_short_answer_decides_it(question, golden, right, wrong):
    first, second = scores(short(question=question, golden=golden), right, wrong)
    assert first > 7 and second < 5


def test_a_denial_reaches_through_a_list_and_no_further():
    scorer = short("light", "water", "air")
    denied = "Plants do not need light, water or air."
    right = ["Plants cannot live without light, water and air.", "They need air, water and light not soil."]
    first, *others = scores(scorer, denied, *right)
    assert first < 0.75 and others == pytest.approx([3, 3], abs=0.1)


def test_a_long_right_list_and_parallel_sentences_keep_their_points():
    planets = "Mercury Venus Earth Mars Jupiter Saturn Uranus Neptune".split()
    numbered = "\n".join(f"{i}. {planet}" for i, planet in enumerate(planets, 1))
    parallel = " ".join(f"One of those that I know of is called {planet}." for planet in planets)
    assert scores(short(*planets), numbered, parallel) == pytest.approx([8, 8], abs=0.1)
