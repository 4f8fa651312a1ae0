"""A text's concept map (after CohViz, by Burkhart and colleagues), and the smaller maps of a long text."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from rubricspace.cohesion.relations import Relation, Statement
from rubricspace.rubric import Axis
from rubricspace.text import Span, get_language, tokenize

LONG_TEXT = 350  # words; a longer text gets a map for each paragraph
_PART = 150  # words in each part of a paragraph that is itself a long text
_HEADING = 12  # words; a shorter paragraph goes with the next
_MOST_PARAGRAPHS = 100
_KEY_CONCEPTS = 12  # in an overview, of those that paragraphs share
_STRAY_CONCEPTS = 3  # there, of a fragment that has no such concept
_MANY_FRAGMENTS = 12  # beyond this each gets only one


@dataclass(frozen=True)
class Concept:
    key: str  # the same in every text
    label: str
    spans: tuple[Span, ...]  # its nouns and pronouns
    fragment: int  # 0 is the largest
    axis: str = ""  # the name of the rubric's axis that has this word


@dataclass(frozen=True)
class ConceptMap:
    text: str
    language: str
    analyser: str
    sentences: tuple[Span, ...] = ()  # those that the map covers
    concepts: tuple[Concept, ...] = ()  # in order of first mention
    relations: tuple[Relation, ...] = ()  # pairs of keys
    paragraphs: tuple["ConceptMap", ...] = ()  # of a long text only
    overview: "ConceptMap | None" = None  # its paragraphs and key concepts, in the same fragments
    paragraph: int = 0  # its number, if it is one of a long text's

    @property
    def fragments(self) -> list[list[Concept]]:
        """The groups of concepts that no relation joins, largest first."""
        groups = defaultdict(list)
        for concept in self.concepts:
            groups[concept.fragment].append(concept)
        return [groups[number] for number in range(len(groups))]

    def lacks(self, other: "ConceptMap") -> list[Concept]:
        """The concepts of another map that this one does not have, most mentioned first."""
        keys = {concept.key for concept in self.concepts}
        return sorted((c for c in other.concepts if c.key not in keys), key=lambda c: -len(c.spans))


def components(keys: Iterable[str], relations: Iterable[Relation]) -> dict[str, int]:
    """The number of each key's connected component, counted from the largest."""
    groups = {key: [key] for key in keys}
    for first, second in relations:
        small, large = sorted((groups[first], groups[second]), key=len)
        if small is not large:
            large += small
            groups.update(dict.fromkeys(small, large))
    sizes = Counter(group[0] for group in groups.values())
    numbers = {leader: number for number, (leader, _) in enumerate(sizes.most_common())}
    return {key: numbers[group[0]] for key, group in groups.items()}


def build(empty: ConceptMap, statements: list[Statement], axes: Sequence[Axis]) -> ConceptMap:
    """Fill an empty map with a text's statements."""
    labels = _labels(statements)
    owners = _axes_of(labels, axes, empty.language)
    whole = _fill(empty, statements, labels, owners)
    parts = _paragraphs(empty.text, statements)
    if len(parts) < 2:
        return whole
    paragraphs = tuple(
        _fill(replace(empty, paragraph=n), part, labels, owners) for n, part in enumerate(parts, 1)
    )
    return replace(whole, paragraphs=paragraphs, overview=_overview(whole, paragraphs))


def _labels(statements: list[Statement]) -> dict[str, str]:
    """Each concept's commonest spelling; of equals, the first."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for mention in (m for statement in statements for m in statement.mentions if m.span.label):
        spellings[mention.concept][mention.span.label] += 1
    return {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}


def _axes_of(labels: dict[str, str], axes: Sequence[Axis], code: str) -> dict[str, str]:
    """For each concept, the first axis whose descriptors (or, lacking them, examples) have its stem."""
    stems = get_language(code).stems
    owners = {
        stem: axis.name
        for axis in reversed(axes)
        for stem in stems(tokenize(axis.descriptors or axis.examples).words)
    }
    heads = stems([label.lower().rpartition(" ")[2] for label in labels.values()])
    return {key: owners.get(stem, "") for key, stem in zip(labels, heads, strict=True)}


def _fill(
    empty: ConceptMap, statements: list[Statement], labels: Mapping[str, str], owners: Mapping[str, str]
) -> ConceptMap:
    spans = defaultdict(list)
    for mention in (m for statement in statements for m in statement.mentions):
        spans[mention.concept].append(mention.span)
    concepts = [Concept(key, labels[key], tuple(spans[key]), 0, owners[key]) for key in spans]
    relations = {relation for statement in statements for relation in statement.relations}
    return _joined(replace(empty, sentences=tuple(s.span for s in statements)), concepts, relations)


def _joined(base: ConceptMap, concepts: list[Concept], relations: set[Relation]) -> ConceptMap:
    ordered = tuple(sorted(relations))
    numbers = components((concept.key for concept in concepts), ordered)
    numbered = tuple(replace(concept, fragment=numbers[concept.key]) for concept in concepts)
    return replace(base, concepts=numbered, relations=ordered)


def _paragraphs(text: str, statements: list[Statement]) -> list[list[Statement]]:
    """A long text's paragraphs, with any very long one cut between sentences."""
    if _words(statements) <= LONG_TEXT:
        return [statements]
    paragraphs, shortest = [statements[:1]], max(_HEADING, _words(statements) / _MOST_PARAGRAPHS)
    for statement in statements[1:]:
        last = paragraphs[-1]
        if "\n" in text[last[-1].span.end : statement.span.start] and _words(last) >= shortest:
            paragraphs.append([statement])
        else:
            last.append(statement)
    cuts = [(p, min(len(p), 1 if _words(p) <= LONG_TEXT else round(_words(p) / _PART))) for p in paragraphs]
    return [p[len(p) * i // n : len(p) * (i + 1) // n] for p, n in cuts for i in range(n)]


def _words(statements: list[Statement]) -> int:
    return sum(statement.words for statement in statements)


def _overview(whole: ConceptMap, paragraphs: tuple[ConceptMap, ...]) -> ConceptMap:
    """A small map with exactly the fragments of the whole, so that one verdict fits both.

    A paragraph is drawn in the fragment that most of it belongs to, joined to its key concepts there.
    """
    numbers = {concept.key: concept.fragment for concept in whole.concepts}
    signs, homes = list[Concept](), defaultdict[str, list[str]](list)
    for part in (part for part in paragraphs if part.concepts):
        number = Counter(numbers[c.key] for c in part.concepts for _ in c.spans).most_common(1)[0][0]
        sign, at = f"¶ {part.paragraph}", part.sentences[0].start
        signs.append(Concept(sign, sign, (Span(at, at, sign),), number))
        for concept in (c for c in part.concepts if numbers[c.key] == number):
            homes[concept.key].append(sign)
    ranked = sorted(whole.concepts, key=lambda c: (-len(homes[c.key]), -len(c.spans)))
    chosen = [concept for concept in ranked[:_KEY_CONCEPTS] if len(homes[concept.key]) > 1]
    shared, room = {c.fragment for c in chosen}, Counter[int]()
    for concept in (c for c in ranked if c.fragment not in shared):
        room[concept.fragment] += 1
        if room[concept.fragment] <= (_STRAY_CONCEPTS if concept.fragment < _MANY_FRAGMENTS else 1):
            chosen.append(concept)
    places = [(sign, key) for key, found in homes.items() for sign in found]
    paths = _paths([concept.key for concept in signs + chosen], [*places, *whole.relations])
    kept = {concept.key for concept in chosen}.union(*paths)
    relations = {(sign, key) for sign, key in places if key in kept} | (paths & set(whole.relations))
    concepts = (*signs, *(concept for concept in whole.concepts if concept.key in kept))
    return replace(whole, concepts=concepts, relations=tuple(sorted(relations)))


def _paths(wanted: list[str], relations: list[Relation]) -> set[Relation]:
    """Relations that join the wanted keys wherever they can be joined, through few others."""
    neighbours, free = defaultdict[str, list[tuple[str, Relation]]](list), set(wanted)
    for relation in relations:
        neighbours[relation[0]].append((relation[1], relation))
        neighbours[relation[1]].append((relation[0], relation))
    reached: dict[str, tuple[str, Relation] | None] = {}
    for start in (key for key in wanted if key not in reached):
        reached[start], queue = None, deque([start])
        while queue:
            here = queue.popleft()
            for key, relation in (pair for pair in neighbours[here] if pair[0] not in reached):
                reached[key] = here, relation
                queue.insert(0 if key in free else len(queue), key)
    found = set()
    for key in wanted:
        while (step := reached[key]) and step[1] not in found:
            key = step[0]
            found.add(step[1])
    return found
