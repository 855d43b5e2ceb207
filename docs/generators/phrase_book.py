"""docs/reference/phrases.md: each entry of the phrase book, with a sentence to copy and all its wordings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from verify.readers import chance_phrases, order_sentences, phrases
from verify.readers.entries import Property
from verify.readers.phrasing import pattern_of

from .markdown import code, page, table
from .wordings import alternatives


class Row(NamedTuple):
    examples: list[str]
    wordings: list[str]
    variants: list[str]  # the examples in the row's other wordings. They are tested, and not shown.
    means: str = ""


class Section(NamedTuple):
    title: str
    rows: list[Row]
    shows: str = ""  # a conclusion that the sentences can be hypotheses of. Without one, they are conclusions.
    given: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    note: str = ""


# What can be said of one subject.


class Subject(NamedTuple):
    name: str
    noun: str
    value: str  # what stands for `@`, unless the phrase calls for something else


_FUNCTION, _SET, _MAP = Subject("f", "a function", "L"), Subject("C", "a set", "D"), Subject("T", "an operator", "L")
_MATRIX, _RANDOM = Subject("A", "a matrix", r"\mathbb{R}^{n \times n}"), Subject("X", "a random variable", "c")
_NUMBER, _VECTOR = Subject("s", "a number", "c"), Subject("x", "a vector", r"\mathbb{R}^d")
_SEQUENCE, _WEIGHTS = Subject("(a_k)", "a sequence", "c"), Subject("p", "a vector", "c")
_VALUES = {
    "strongly": r"\mu",
    "minimi|minimum": "x^*",
    "below": r"f_{\min}",
    "coercive": r"\beta",
    "averaged": r"\alpha",
    "contracti": "q",
    "Gaussian": r"\sigma",
    "values in": "[0, 1]",
    "of size": r"n \times n",
    "defined": r"\mathbb{R}^d",
    "mathcal": "1",
}
_PARAMETERS = {"Bernoulli": ("p",), "binomial": ("n", "p"), "Poisson|exponential": (r"\lambda",), "chi-": ("n",)}
_NOUNS = (
    r"(?:variable|sign|vector|matrix|projection|projector|function|set|operator|map|mapping|contraction|number|point"
)
_NOUNS += r"|integer|scalar|constant|sequence|simplex)"
_IS_A_NOUN = re.compile(rf"(?:(?!with |in ).)*?(?<![a-z]){_NOUNS}(?![a-z])")
# Words that make no English sentence by themselves.
_IN_CONTEXT = {
    "attains its minimum at $x^*$": "$f$ is a function that attains its minimum at $x^*$",
    "sequence of": "$(a_k)$ is a sequence of positive numbers",
    "sequence": "$(a_k)$ is a nonnegative sequence",
    "simplex": r"p \in \mathbb{R}^d (simplex)",
    "real invertible": "$A$ is a real symmetric matrix",
    "bounded convex": "$C$ is bounded, closed and convex",
    "real random": "$X$ is a real random variable",
    "continuous random": "$X$ is a continuous random variable",
    "zero mean": "$X$ is a zero-mean random variable",
    "r.v..": "$X$ is an r.v.",
    "C^$1$-smooth": "$f$ is $C^1$-smooth",
    "i.i.d.": r"$X_1, \dots, X_n$ are i.i.d.",
    "independent identically distributed": r"$X_1, \dots, X_n$ are independent and identically distributed",
    "independent": "$X$ and $Y$ are independent",
    "identically distributed": "$X$ and $Y$ are identically distributed",
    "not necessarily independent": "$X$ and $Y$ are not necessarily independent",
    "possibly dependent": "$X$ and $Y$ are possibly dependent",
    "possibly correlated": "$X$ and $Y$ are possibly correlated",
    "pairwise independent": r"$X_1, \dots, X_n$ are pairwise independent",
}
_FOLLOWS_A_NOUN = re.compile(
    r"(?:with|whose|its|that|attains|of|on|over|taking|take|common|mean (?!z)|expect|(?:unit )?var)"
)


def _subject_of(phrase: str, meaning: Property) -> Subject:
    if "simplex" in meaning.chance:
        return _WEIGHTS
    if phrase in chance_phrases.PROPERTIES:
        return _RANDOM
    if phrase in phrases._OF_MATRICES:
        return _MATRIX
    if "set" in meaning.flags or "diam" in meaning.formula:
        return _SET
    if {"map", "monotone"} & set(meaning.flags):
        return _MAP
    if "creasing" in phrase:
        return _SEQUENCE
    if meaning.flags or meaning.parameter or meaning.refusal:
        return _FUNCTION
    return _VECTOR if "vector" in phrase else _NUMBER


def _sentence(subject: Subject, words: str) -> str:
    if words.startswith(("has ", "have ")):
        return f"${subject.name}$ {words}"
    if _FOLLOWS_A_NOUN.match(words):
        return f"${subject.name}$ is {subject.noun} {words}"
    article = ("an " if re.match("[aeio]", words) else "a ") * bool(_IS_A_NOUN.match(words))
    return f"${subject.name}$ is {article}{words}"


def _described(phrase: str, meaning: Property, subject: Subject) -> Row:
    value = next((value for cue, value in _VALUES.items() if re.search(cue, phrase)), subject.value)
    parameters = next((names for cue, names in _PARAMETERS.items() if re.search(cue, phrase)), ("a", "b"))
    slots = {"@": value, "value": value, "space": r"\mathbb{R}^d", "others": "Y"}
    slots = {name: f"${text}$" for name, text in slots.items()} | dict(
        zip(("first", "second"), parameters, strict=False)
    )
    options = alternatives(phrase, slots)
    usual = [next((text for text in each.spellings if text.startswith("has ")), each.spellings[0]) for each in options]
    means = (meaning.formula or meaning.also).replace("@", value).replace(r"\|#\|", r"\lVert # \rVert")
    means = re.sub(r"(?<![a-z}])\(#\)", "#", means).replace("#", subject.name)
    return Row(
        [_IN_CONTEXT.get(words) or _sentence(subject, words) for words in usual],
        [each.shown for each in options if each.spellings[1:]],
        [_sentence(subject, words) for each in options for words in each.spellings],
        meaning.refusal or means * (meaning.formula != phrases.NAMES_A_VALUE),
    )


def _about(subject: Subject, refused: bool = False) -> list[Row]:
    return [
        _described(phrase, meaning, subject)
        for phrase, meaning in phrases.PROPERTIES.items()
        if _subject_of(phrase, meaning) == subject and bool(meaning.refusal) == refused
    ]


def refusals() -> list[Row]:
    return [row for subject in (_FUNCTION, _SEQUENCE, _RANDOM) for row in _about(subject, refused=True)]


# Words that stand around a formula, and whole sentences.

_SLOTS = {
    "point": "$x^*$", "function": "$f$", "region": "$C$", "map": "T",
    "names": "$C$", "sign": " > 0", "limit": r"$x \to \infty$", "letter": "$x$", "above": " > 0",
}  # fmt: skip


def _framed(phrase: str, frame: str, means: str = "") -> Row:
    """Each wording of the phrase can stand at the `#` of the frame."""
    options = alternatives(phrase, _SLOTS)
    sentences = [frame.replace("#", words) for each in options for words in each.spellings]
    return Row(sentences[:1], [" / ".join(each.shown for each in options)], sentences, means)


def _whole(phrase: str, *examples: str, has_wordings: bool = True) -> Row:
    """For a pattern that allows too much for its plainest spelling to be English."""
    for example in examples:
        if not pattern_of(phrase).search(" ".join(example.replace("$", "").split())):
            raise ValueError(f"{example!r} is no example of {phrase!r}")
    return Row(list(examples), [each.shown for each in alternatives(phrase, _SLOTS)] if has_wordings else [], [])


def _minimizers() -> list[Row]:
    in_words, as_argmin = phrases.MINIMIZES
    return [
        _whole(in_words, "$x^*$ minimizes $f$", "$x^*$ is a minimizer of $f$ over $C$"),
        _whole(as_argmin, r"x^* \in \arg\min f", r"x^* = \operatorname{argmin}_{x \in C} f(x)", has_wordings=False),
    ]


def _as_echoed() -> Row:
    """What the echo prints of a function can be typed again."""
    wordings = [each.shown for phrase in phrases.PRINTED for each in alternatives(phrase, {"@": "…"})]
    example = r"f \colon \mathbb{R}^d \to \mathbb{R} (convex, smooth L, minimizer x^*)"
    return Row([r"f \colon \mathbb{R}^d \to \mathbb{R}", example], [" / ".join(wordings)], [])


def _laws() -> Iterator[Row]:
    parameters = {"gaussian": r"(\mu, \sigma^2)", "uniform": "(a, b)", "bernoulli": "(p)", "binomial": "(n, p)"}
    parameters |= {"exponential": r"(\lambda)", "poisson": r"(\lambda)", "rademacher": "", "chi_square": "^2_n"}
    for law, phrase in chance_phrases.LAW_NAMES.items():
        names = [each.shown.capitalize() for each in alternatives(phrase, {})]
        spelt = [r"\chi"] if law == "chi_square" else [rf"\mathrm{{{name}}}" for name in names]
        sentences = [rf"X \sim {name}{parameters[law]}" for name in spelt]
        yield Row([r"X \sim \mathcal{N}(\mu, \sigma^2)"] * (law == "gaussian") + sentences, [], [])


def _sorts() -> Iterator[Row]:
    for phrase, formula in phrases.SORTS.items():
        body = r"\lVert k \rVert" if "dim" in formula else "k"
        start = r" \ge 0" * formula.endswith("{Z}")
        yield _framed(phrase, rf"a_0 \le {body} for all # k{start}", formula.replace("#", "k"))


def _orders() -> list[Row]:
    bound, late = r"$\log x \le C x$", r"$\log x \le x$"
    examples = {
        order_sentences._BEFORE: (
            f"there is an absolute constant $C > 0$ such that {bound}",
            f"for some constant $C > 0$, {bound}",
            r"as $x \to \infty$, $\log x = o(x)$",
            f"for all sufficiently large $x$, {late}",
            f"whenever $x$ is large enough, {late}",
            f"for large $x$, {late}",
        ),
        order_sentences._AFTER: (
            f"{bound} for some constant $C > 0$",
            f"{bound}, where $C$ is an absolute constant",
            r"$\log x = o(x)$ as $x \to \infty$",
            r"\log x = o(x) \quad (x \to \infty)",
            r"\log x = o(x), \quad x \to \infty",
            f"{late} for all sufficiently small $x > 0$",
            f"{late} provided $x$ is large enough",
            f"{late} for large $x$",
        ),
    }
    return [
        _whole(phrase, example, has_wordings="quad" not in example and not example.startswith(("for", "when")))
        for patterns, sentences in examples.items()
        for phrase, example in zip(patterns, sentences, strict=True)
    ]


_JOINING = 'Commas, "and" and "such that" join phrases, and the subject may be a list.'
_JOINED = (
    "Let $f$ be convex and $L$-smooth, and $x^*$ be a minimizer of $f$",
    "Assume that $f$ is closed, proper and convex",
    r"Let $n \ge 2$ be an integer",
    "Let $a$ and $b$ be positive numbers such that $a + b = 1$",
    r"Suppose $f_1, \dots, f_m$ are $G$-Lipschitz",
)


def sections() -> list[Section]:
    sequence, tail = r"a_{k+1} \le a_k", r"$X \le t$"
    is_random, is_a_set = ("X is a random variable",), "C is a closed convex set"
    return [
        Section("Joined phrases", [Row([sentence], [], []) for sentence in _JOINED], r"y \le 1", note=_JOINING),
        Section("Functions", [*_about(_FUNCTION), *_minimizers(), _as_echoed()], r"f(x) \le f(y)", (is_a_set,)),
        Section("Numbers and vectors", [*_about(_NUMBER), *_about(_VECTOR), *_about(_WEIGHTS)], r"\|x\| \le \|p\|"),
        Section(
            "Sequences", _about(_SEQUENCE), r"a_n \le a_0", note="Words for numbers serve too: `(a_k) is positive`."
        ),
        Section("Matrices", _about(_MATRIX), r"\|A\|_F \le 1", (r"A \in \mathbb{R}^{n \times n}",)),
        Section("Sets", _about(_SET), r"\operatorname{dist}(x, C) \le 1", (is_a_set,)),
        Section(
            "Operators",
            [*_about(_MAP), *(_framed(phrase, "#") for phrase in phrases.FORMULAS)],
            r"\|T(x)\| \le \|x\|",
            ("T is an operator",),
        ),
        Section("Random variables", [*_about(_RANDOM), *_laws()], r"\mathbb{E}[X \cdot X] \le 1", is_random),
        Section(
            "Random indices in a method",
            [
                _whole(
                    phrases.DRAWN,
                    r"$i_0, i_1, \dots$ are independent and uniform on $\{1, \dots, m\}$",
                    "the index $i_k$ is drawn uniformly at random from $[m]$",
                    has_wordings=False,
                )
            ],
            r"\mathbb{E}[\|x_n\|^2] \le 1",
            (r"$f_1, \dots, f_m$ are convex",),
            (r"x_{k+1} = x_k - \nabla f_{i_k}(x_k)",),
        ),
        Section(
            "Noise in a method",
            [_whole(phrases.ARE_INDEPENDENT, r"the $\xi_k$ are independent", has_wordings=False)],
            r"\mathbb{E}[\|x_n\|^2] \le 1",
            (r"\mathbb{E}[\xi_k] = 0", r"\mathbb{E}[\|\xi_k\|^2] \le 1"),
            (r"x_{k+1} = x_k - \xi_k",),
        ),
        Section(
            "Opening and joining words",
            [
                _framed(phrases.OPENINGS, "# $s > 0$"),
                _framed(phrases.ROLES, "# $s$ is positive")._replace(
                    examples=["the step size $s$ is positive"], variants=[]
                ),
                _framed(phrases.VERBS, "$s$ # positive"),
                _framed(phrases.FILLERS, "$s$ is # positive")._replace(examples=["$s$ is also positive"]),
            ],
            r"s \le 1",
        ),
        Section(
            "Quantifiers",
            [
                _framed(phrases.FOR_ALL, rf"{sequence} # k \ge 0"),
                _framed(phrases.AND_ALL, r"a_{k+1} \le t a_k for all k \ge 0 # t \ge 1"),
                _framed(phrases.FOR_SOME, rf"{sequence} # k = 1, \dots, n"),
                _framed(phrases.THERE_IS, rf"# k \in [n] such that {sequence}"),
                _framed(phrases.FOR_THIS, r"a_{n+1} \le a_n # n"),
                _framed(phrases.SUCH_THAT, rf"{sequence} for all k # k \ge 2"),
                _framed(phrases.THEN, rf"for all k \ge 0 # {sequence}"),
                *_sorts(),
            ],
            r"a_n \le a_0",
            (r"a_j \ge 0 for all j \ge 0",),
        ),
        Section(
            "Conclusions that hold with some probability",
            [
                _framed(chance_phrases.WITH_PROBABILITY, rf"# at least $1 - \delta$, {tail}"),
                *(_framed(phrase, f"with probability # $p$, {tail}") for phrase in chance_phrases.BOUNDS),
                _framed(chance_phrases.OVER_THE_DRAW, f"with probability at least $p$ #, {tail}")._replace(
                    examples=[f"with probability at least $p$ over the draw of the sample, {tail}"]
                ),
                _whole(
                    chance_phrases.SURELY, f"{tail} almost surely", f"{tail} with probability one", has_wordings=False
                ),
            ],
            given=is_random,
        ),
        Section(
            "Conclusions with hidden constants or limits",
            _orders(),
            given=("x > 0",),
            note="These words may stand before the formula or after it. Some can be a hypothesis by themselves, as in "
            "`$x$ is large enough`.",
        ),
    ]


_INTRODUCTION = """
These are the sentences that boundcheck reads in a claim file and after `--given`. Copy an example and put in your own
letters. A sentence with one unknown word is refused, so say anything else as a [formula](formulas.md).

Dollar signs are optional, and case does not matter. Plurals, `-ise` for `-ize`, and `non-negative` for `nonnegative`
are read too. Under "wordings", `[…]` is optional and `/` separates choices.
"""


def _table(rows: list[Row], last: str) -> str:
    columns = {
        "example": [code(row.examples) for row in rows],
        "wordings": [code(row.wordings) for row in rows],
        last: [code([row.means] if row.means else []) for row in rows],
    }
    filled = {head: cells for head, cells in columns.items() if any(cells)}
    return table(list(filled), zip(*filled.values(), strict=True))


def text() -> str:
    blocks = [_INTRODUCTION]
    for section in sections():
        blocks += [f"## {section.title}", *[section.note] * bool(section.note), _table(section.rows, "implies")]
    return page("The phrase book", *blocks, "## Refused", _table(refusals(), "the message says"))
