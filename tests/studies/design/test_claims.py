import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rubricspace.grammar.tokens import grammar_of
from rubricspace.studies.design.claims import LISTS, PAIRS, claims_of
from rubricspace.studies.design.names import names_for
from rubricspace.text import LANGUAGES


def texts(text, language="en", *options):
    return [claim.text for claim in claims_of(text, language, *options)]


@pytest.mark.parametrize(
    ("language", "text", "second"),
    [
        ("en", "Copper is a metal. It conducts heat.", "Copper conducts heat."),
        (
            "en",
            "Ada Lovelace studied maths. Her notes hold a program.",
            "Ada Lovelace's notes hold a program.",
        ),
        ("en", "Bees visit flowers. However, they also sting.", "Bees sting."),
        ("en", "The lake froze. It is clear that winters are cold.", "It is clear that winters are cold."),
        ("es", "Los lobos cazan ciervos. Además, viven en manadas.", "Los lobos viven en manadas."),
        ("es", "El lobo caza ciervos. Hay pocos en España.", "Hay pocos en España."),
        ("pt", "As baleias respiram ar. Elas migram no inverno.", "As baleias migram no inverno."),
        ("it", "I lupi cacciano i cervi. Vivono in branchi.", "I lupi vivono in branchi."),
        ("fr", "Le cœur est un muscle. Il propulse le sang.", "Le cœur propulse le sang."),
        ("de", "Der Wolf jagt Rehe. Er lebt im Rudel.", "Der Wolf lebt im Rudel."),
        ("de", "Der Wolf jagt Rehe. Außerdem frisst der Fuchs Mäuse.", "Der Fuchs frisst Mäuse."),
        (
            "de",
            "Der neue Vertrag galt lange. Viele Bürger hassten ihn.",
            "Viele Bürger hassten den neuen Vertrag.",
        ),
        (
            "de",
            "Der Essig wird erhitzt. Man misst, wie viel Säure er hat.",
            "Man misst, wie viel Säure der Essig hat.",
        ),
        ("fr", "Le pain lève grâce aux levures. Elles produisent du gaz.", "Les levures produisent du gaz."),
        ("en", "At first Anna helps her brother. He becomes rich.", "Anna's brother becomes rich."),
        ("en", "Tom warns Ben, but Ben ignores him. He drowns.", "Ben drowns."),
        ("en", "Ada wrote code. After reading Boole she changed it.", "After reading Boole Ada changed it."),
        ("es", "Los lobos volvieron. Aumentaron los bosques.", "Aumentaron los bosques."),
        ("fr", "Paul est apprenti. Un matin, il oublie le sel.", "Un matin, Paul oublie le sel."),
        ("de", "Wir altern. Zudem steigt der Bedarf an Pflege.", "Zudem steigt der Bedarf an Pflege."),
        (
            "nl",
            "Bos is nuttig. Ook komen veel medicijnen uit planten.",
            "Ook komen veel medicijnen uit planten.",
        ),
        ("en", "Ann and Tom elope although their parents object. They marry.", "Ann and Tom marry."),
        ("fr", "Marie Curie est chimiste. Avec son mari, elle étudie.", "Avec son mari, Marie Curie étudie."),
        ("nl", "Dijken houden het water tegen. Ze worden vaak verhoogd.", "Dijken worden vaak verhoogd."),
    ],
)
def test_a_claim_can_be_read_alone(language, text, second):
    assert texts(text, language)[1] == second


@pytest.mark.parametrize(
    ("language", "text", "claims"),
    [
        (
            "en",
            "Arteries have thick walls, while veins have valves.",
            ["Arteries have thick walls.", "Veins have valves."],
        ),
        (
            "de",
            "Arterien haben dicke Wände, während die Venen viele Klappen haben.",
            ["Arterien haben dicke Wände.", "Die Venen haben viele Klappen."],
        ),
        (
            "es",
            "El río baja porque llueve poco y porque los pozos extraen agua.",
            ["El río baja porque llueve poco.", "El río baja porque los pozos extraen agua."],
        ),
        (
            "en",
            "There are three causes: drought, war and high taxes.",
            [f"There are causes such as {cause}." for cause in ("drought", "war", "high taxes")],
        ),
        (
            "es",
            "La tapa blanca quedó fría, mientras que la tapa negra llegó a 53 grados.",
            ["La tapa blanca quedó fría.", "La tapa negra llegó a 53 grados."],
        ),
        (
            "en",
            "Say how much acid was used and what type.",
            ["Say how much acid was used.", "Say what type of acid."],
        ),
        (
            "en",
            "Say which metals were tested and the size of each piece.",
            ["Say which metals were tested.", "Say the size of each piece."],
        ),
        (
            "en",
            "A good password is long (1 mark), mixes letters and digits (1 mark).",
            ["A good password is long.", "A good password mixes letters and digits."],
        ),
        ("en", "i) Bees sting.\nii) Wasps bite.", ["Bees sting.", "Wasps bite."]),
        ("en", "The ice melts. This raises the sea.", ["The ice melts, which raises the sea."]),
    ],
)
def test_a_sentence_is_cut_into_its_ideas(language, text, claims):
    assert texts(text, language) == claims


@pytest.mark.parametrize(
    "text",
    [
        "Wages rose because workers were scarce.",
        "If the wire breaks and the fuse blows, the lamp goes out.",
        "The town had 1,500 people (farmers, smiths and priests) in 1348.",
        "CO₂ and water react to give 2.5 g of sugar.",
    ],
)
def test_one_idea_stays_as_it_was_typed(text):
    assert texts(text) == [text]


def test_a_second_deed_that_takes_up_the_first_is_the_same_idea():
    assert len(texts("Cacti collect rainwater and store it in their stems.", "en", "", LISTS)) == 1
    assert len(texts("Cacti collect rainwater and grow sharp spines.", "en", "", LISTS)) == 2


def test_a_list_of_bare_infinitives_has_no_frame():
    items = ["Ducharse en lugar de bañarse", "cerrar el grifo", "reparar las fugas"]
    found = texts(f"{items[0]}, {items[1]} y {items[2]}.", "es", "", LISTS)
    assert found == [f"{item.capitalize()}." for item in items]


def test_a_german_link_stays_where_the_word_order_needs_it():
    text = "Im Moor fehlt Sauerstoff, deshalb werden Pflanzen nicht zersetzt."
    assert texts(text, "de") == [text]


def test_a_pronoun_stays_with_the_subject_of_the_question():
    text = "A bill is read twice. A committee examines it. Then it goes to the Lords."
    assert texts(text, "en", "How does a bill become law?")[1:] == [
        "A committee examines the bill.",
        "The bill goes to the Lords.",
    ]


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("en", "When the sun shines on the sea, warm water evaporates.", "Warm water evaporates"),
        ("en", "The glacier drops its load in long ridges called moraines.", "Moraines"),
        ("en", "You must record how much acid was poured into each of the jars.", "How much acid was poured"),
        ("de", "Zuerst muss der Gashahn geschlossen werden.", "Gashahn muss geschlossen werden"),
        ("es", "Cuando llega el otoño, las aves migran.", "Las aves migran"),
    ],
)
def test_a_name_gives_the_point_and_not_its_setting(language, text, name):
    assert names_for(claims_of(text, language)) == [name]


@pytest.mark.parametrize(
    ("language", "text", "belief"),
    [
        ("en", "Most sailors believed that scurvy was caused by laziness.", "was caused"),
        ("en", "People once thought the Sun circled the Earth.", "circled"),
        ("es", "Los marineros creían que la pereza causaba el escorbuto.", "causaba"),
    ],
)
def test_a_name_does_not_give_a_belief_as_a_fact(language, text, belief):
    (name,) = names_for(claims_of(text, language))
    assert belief not in name or any(verb in name for verb in ("believed", "thought", "creían"))


def test_listed_subjects_each_get_a_verb_that_agrees():
    found = texts("Heat, light and minerals limit the growth of plants.", "en", "", LISTS)
    assert [text.removesuffix(" the growth of plants.") for text in found] == [
        "Heat limits",
        "Light limits",
        "Minerals limit",
    ]


def test_an_italian_answer_takes_the_subject_of_its_question():
    assert texts("Avviene nelle foglie.", "it", "Che cos'è la fotosintesi?") == [
        "La fotosintesi avviene nelle foglie."
    ]


def test_a_bare_answer_takes_the_words_of_its_question():
    assert texts("A piece of frozen rain.", "en", "What is a hailstone?") == [
        "A hailstone is a piece of frozen rain."
    ]


@settings(max_examples=80)
@given(st.data(), st.sampled_from(list(LANGUAGES)))
def test_any_run_of_small_words_gives_named_claims(data, language):
    grammar = grammar_of(language)
    small = {*grammar.pronouns, *grammar.possessives, *grammar.demonstratives, *grammar.copulas}
    small |= (
        grammar.causes | grammar.contrasts | grammar.questions | grammar.language.articles | grammar.leads
    )
    others = [
        *",,:;.()-?",
        grammar.language.conjunction,
        "Anna",
        "animal",
        "causes",
        "forma",
        "3",
        "(1 point)",
    ]
    words = st.sampled_from(sorted(small)) | st.sampled_from(others)
    text, question = (
        " ".join(data.draw(st.lists(words, max_size=size))).replace("_", " ") for size in (35, 6)
    )
    claims = claims_of(text, language, question, data.draw(st.integers(0, PAIRS)))
    names = names_for(claims, question)
    assert all(names)
    assert len({name.casefold() for name in names}) == len(claims)
