"""The phrase book: every word that a hypothesis may hold. It is data, and `sentences` applies it.

Each phrase is a regular expression, matched without regard to case. A space stands for any spacing, and `@` for
a formula.
"""

from __future__ import annotations

from . import chance_phrases
from .entries import Property

CHOOSING = "let|fix|choose|take|pick|consider"
OPENINGS = f"{CHOOSING}|set|put|define|assume that|assume|suppose that|suppose|where|given|and|here"
ROLES = (
    "(?:each|every)(?= \\S+_)"
    "|the (?:(?:objective|loss) functions?|functions?|losses|set|operator|map|objective|step[- ]size|stepsize|constant"
    "|parameter|matri(?:x|ces)|(?:initial |starting )?point|vectors?|random variables?)|functions?(?= [a-zA-Z]\\b)"
)
VERBS = "is|are|be"
PLURALS = "independent(?! of)|random variables|matrices|integers|numbers|reals|constants|scalars"
FILLERS = "an|a|the|both|all|also|any|some|monotonically"
FOR_ALL = r"for all|for every|for each|for any|\\forall|∀|for"
AND_ALL = "and (?:all|every|each|any)"
FOR_SOME = "for some|for at least one|for one"
FOR_THIS = "for this|for that|for the given|for a fixed|for fixed|at this"
THERE_IS = r"there exists?|there is|there are|\\exists|∃"
SUCH_THAT = r"such that|s\.t\.|satisfying|with"
THEN = "we have that|we have|it holds that|one has|holds"

# What may stand before the variables of a quantifier, as in "for all integers k".
SORTS = {
    "(?:non-?negative) integers?": r"# \in \mathbb{Z}_{\ge 0}",
    "positive integers?": r"# \in \mathbb{Z}_{\ge 1}",
    "natural numbers?": r"# \in \mathbb{N}",
    "integers?|index|indices|steps?(?= [ijkmnst](?![a-z]))|iterations?": r"# \in \mathbb{Z}",
    "non-?negative(?: reals?)?(?: numbers?)?": r"# \in \mathbb{R}_{\ge 0}",
    "positive(?: reals?)?(?: numbers?)?": r"# \in \mathbb{R}_{> 0}",
    "real numbers?|reals?": r"# \in \mathbb{R}",
    "vectors?|points?": r"# \in \mathbb{R}^{\mathrm{dim}}",
}

NAMES_A_VALUE = r"# < \infty"  # adds no hypothesis, but has the subject read
_CONSTANT = "with (?:the )?(?:constant|parameter|modulus) @"
_LIPSCHITZ_CONSTANT = "with (?:the )?(?:(?:Lipschitz )?constant|parameter|modulus) @"
_CONTINUOUS = "(?:[- ]continuous)?"
_GRADIENT = f"{_CONTINUOUS} gradients?"
_STRICTLY = "authors differ on whether this allows equal terms: write non{}, or strictly {}"

_SQUARE = r"# \in \mathbb{R}^{\mathrm{dim} \times \mathrm{dim}}"
_OF_MATRICES = {
    r"real(?=,? (?:symmetric|square|matri|\w+[- ](?:semi|def)|orthogonal|invertible|\w ?\\times))": Property(),
    r"(?:of size )?(?P<value>\w+ ?(?:\\times|×) ?\w+)": Property(formula=r"# \in \mathbb{R}^{@}"),
    "matri(?:x|ces) in @": Property(formula=r"# \in @"),
    "matri(?:x|ces)": Property(formula=r"# \in \mathbb{R}^{\mathrm{rows} \times \mathrm{columns}}"),
    "square": Property(formula=_SQUARE),
    "symmetric": Property(formula=r"# \in \mathbb{S}"),
    "positive[- ]semi-? ?definite|non-?negative[- ]definite|p\\.?s\\.?d\\.?": Property(formula=r"# \succeq 0"),
    "(?:strictly )?positive[- ]definite|s?pd": Property(formula=r"# \succ 0"),
    "negative[- ]semi-?definite": Property(formula=r"# \preceq 0"),
    "negative[- ]definite": Property(formula=r"# \prec 0"),
    "invertible|non-?singular": Property(formula=r"\det(#) \ne 0"),
    "orthogonal projections?|orthogonal projectors?": Property(formula=r"# \in \mathbb{S}, (#)^2 = (#)"),
    "orthogonal": Property(formula=rf"{_SQUARE}, (#)^\top (#) = I"),
    "(?:with|has|have) orthonormal columns": Property(formula=r"(#)^\top (#) = I"),
    "idempotent": Property(formula=f"{_SQUARE}, (#)^2 = (#)"),
    "(?:skew|anti)-?symmetric": Property(formula=rf"{_SQUARE}, (#)^\top = -(#)"),
}

# The first that matches is taken.
PROPERTIES = {
    **chance_phrases.PROPERTIES,
    **_OF_MATRICES,
    "not necessarily differentiable|possibly non-?smooth|possibly non-?differentiable": Property(("nonsmooth",)),
    "not necessarily convex|possibly non-?convex|functions?|continuous": Property(("any",)),
    "not necessarily smooth": Property(("any",)),
    "(?:bounded (?:from )?below|lower[- ]bounded) by @": Property(("any",), also=r"#(\zeta) \ge @ for all \zeta"),
    "sets?|non-?empty": Property(("set",)),
    "compact|bounded sets?|bounded(?=,? (?:and )?(?:closed|convex))": Property(("set", "bounded")),
    "(?:with|of|has) (?:a )?diameter at most @": Property(formula=r"\operatorname{diam}(#) \le @"),
    "(?:with|of|has) (?:a )?diameter @": Property(formula=r"\operatorname{diam}(#) = @"),
    "operators?|map(?:ping)?s?|single-valued": Property(("map",)),
    "(?:maximal(?:ly)? )?monotone": Property(("monotone",)),
    "maximal(?:ly)?(?= \\S+ ?- ?strongly[- ]monotone)": Property(("monotone",)),
    "non-?expansive": Property(("map",), "lipschitz", constant="1"),
    "firmly non-?expansive": Property(("map",), "cocoercive", constant="1"),
    f"contraction {_CONSTANT}": Property(("map",), "lipschitz", also="@ < 1"),
    f"strongly[- ]monotone {_CONSTANT}": Property(("map",), "strongly_monotone"),
    f"co-?coercive {_CONSTANT}": Property(("map",), "cocoercive"),
    "convex": Property(("convex",)),
    "concave": Property(("concave",)),
    "affine": Property(("convex", "concave")),
    "quadratic": Property(("quadratic",)),
    "twice[- ](?:continuously )?differentiable": Property(("twice_differentiable",)),
    "(?:continuously )?differentiable": Property(("differentiable",)),
    "closed|proper|lower[- ]semi-?continuous|l\\.?s\\.?c\\.?": Property(("extended",)),
    "finite|real-valued": Property(("finite",)),
    f"strongly[- ]convex {_CONSTANT}": Property(parameter="strongly_convex"),
    f"smooth {_CONSTANT}": Property(parameter="smooth"),
    f"Lipschitz{_CONTINUOUS} {_LIPSCHITZ_CONSTANT}": Property(parameter="lipschitz"),
    f"(?:whose|its) gradient is @ ?- ?Lipschitz{_CONTINUOUS}": Property(parameter="smooth"),
    f"(?:whose|its) gradient is Lipschitz{_CONTINUOUS} {_LIPSCHITZ_CONSTANT}": Property(parameter="smooth"),
    f"(?:with|has|have) (?:an? )?Lipschitz{_GRADIENT} {_LIPSCHITZ_CONSTANT}": Property(parameter="smooth"),
    f"(?:with|has|have) (?:an? )?@ ?- ?Lipschitz{_GRADIENT}": Property(parameter="smooth"),
    "(?:defined )?(?:on|over) (?P<value>\\\\mathbb ?\\{R\\}\\^\\{?[a-z]\\}?)(?=$|[\\s,;.])": Property(
        ("any",), domain=True
    ),
    "(?:that )?attains its (?:global )?minimum at (?:a point )?@": Property(parameter="minimizer"),
    "(?:with|has) (?:an? |the )?(?:global )?minimi[sz]er @": Property(parameter="minimizer"),
    "minimi[sz]ed at @": Property(parameter="minimizer"),
    "(?:strictly )?positive": Property(formula="# > 0"),
    "negative": Property(formula="# < 0"),
    "non-?negative": Property(formula=r"# \ge 0"),
    "non-?positive": Property(formula=r"# \le 0"),
    "non-?zero": Property(formula=r"# \ne 0"),
    "even": Property(formula=r"# \in \mathbb{Z}, # \bmod 2 = 0"),
    "odd": Property(formula=r"# \in \mathbb{Z}, # \bmod 2 = 1"),
    "natural numbers?": Property(formula=r"# \in \mathbb{N}"),
    "integers?": Property(formula=r"# \in \mathbb{Z}"),
    "real numbers?|reals?|scalars?": Property(formula=r"# \in \mathbb{R}"),
    "unit vectors?": Property(formula=r"\|#\| = 1"),
    "(?:vectors?|points?) in @": Property(formula=r"# \in @"),
    "vectors?|(?:starting |initial )?points?": Property(formula=r"# \in \mathbb{R}^{\mathrm{dim}}"),
    "numbers?|constants?": Property(formula=NAMES_A_VALUE),
    "arbitrary|fixed|given(?= (?:starting|initial|point|vector))|sequences? of|sequences?": Property(),
    "non-?increasing": Property(sequence=r"\ge"),
    "non-?decreasing": Property(sequence=r"\le"),
    "strictly decreasing": Property(sequence=">"),
    "strictly increasing": Property(sequence="<"),
    "decreasing": Property(refusal=_STRICTLY.format("increasing", "decreasing")),
    "increasing": Property(refusal=_STRICTLY.format("decreasing", "increasing")),
    "strongly[- ]convex": Property(refusal=r"name the modulus, as in \mu-strongly convex"),
    "smooth": Property(refusal="name the constant, as in L-smooth, or write differentiable"),
    "Lipschitz": Property(refusal="name the constant, as in G-Lipschitz"),
    "non-?smooth|non-?differentiable": Property(refusal="write possibly nonsmooth, or leave this out"),
    "non-?convex": Property(refusal="write possibly nonconvex, or leave this out"),
    r"(?:C|\\mathcal\{C\})\^@ ?- ?smooth": Property(refusal="write differentiable, or twice differentiable"),
    "@ ?- ?strongly[- ]monotone": Property(("map",), "strongly_monotone"),
    "@ ?- ?co-?coercive": Property(("map",), "cocoercive"),
    "@ ?- ?averaged(?: non-?expansive)?": Property(("map",), "averaged"),
    "@ ?- ?contracti(?:on|ve)": Property(("map",), "lipschitz", also="@ < 1"),
    "@ ?- ?strongly[- ]convex": Property(parameter="strongly_convex"),
    r"(?P<value>\\[a-z]+) strongly[- ]convex": Property(parameter="strongly_convex"),
    "@ ?- ?gradient[- ]Lipschitz": Property(parameter="smooth"),
    "@ ?- ?(?:Lipschitz[- ])?smooth": Property(parameter="smooth"),
    "@ ?- ?Lipschitz[- ](?:continuously )?differentiable": Property(
        refusal="write L-smooth if the gradient is Lipschitz, or L-Lipschitz and differentiable"
    ),
    f"@ ?- ?Lipschitz{_CONTINUOUS}": Property(parameter="lipschitz"),
}

# The traits of a function as results print them, in brackets after its domain.
PRINTED = {
    "strongly convex @": Property(parameter="strongly_convex"),
    "smooth @": Property(parameter="smooth"),
    "Lipschitz @": Property(parameter="lipschitz"),
    "minimizer @": Property(parameter="minimizer"),
    "strongly monotone @": Property(("map",), "strongly_monotone"),
    "cocoercive @": Property(("map",), "cocoercive"),
    "averaged @": Property(("map",), "averaged"),
    "closed and proper": Property(("extended",)),
}

# Whole sentences, with the point and the function.
MINIMIZES = (
    "(?P<point>@) (?:minimi[sz]es|(?:is|be|denotes?) (?:an?|any|the) (?:global |unique )?(?:minimi[sz]er|optimi[sz]er"
    "|minimum point) of) (?P<function>@)"
    "(?: (?:over|on|in) (?P<region>@))?",
    r"(?P<point>@) ?(?:\\in|=) ?(?:\\arg ?\\min|\\argmin|\\operatorname\*?\{arg(?:\\,| )?min\}|argmin)"
    r"(?:_\{?(?P<bound>[a-z])(?: ?\\in ?\\mathbb ?\{R\}\^\{?(?P<size>[a-z])\}?"
    r"| ?\\in ?(?P<region>[A-Z]|\\mathcal ?\{[A-Z]\}))?\}?)?"
    r" ?(?P<function>[a-zA-Z]|\\[a-zA-Z]+)(?:\((?P=bound)\))?",
)

# Whole sentences, and the formulas that say the same.
FORMULAS = {
    "(?P<point>@) (?:is|be) (?:a|the) fixed[- ]point of (?P<map>[a-zA-Z])": "{map}({point}) = {point}",
    "(?P<point>@) (?:is|be) (?:a|the) zero of (?P<map>[a-zA-Z])": r"0 \in {map}({point})",
}
_RANGE = r"\\\{ ?1, ?(?:2, ?)?\\l?dotsc?, ?(?P<last>@) ?\\\}|\[(?P<size>[a-zA-Z])\]"
INDEPENDENT = r"independent(?:ly)?|i\.?i\.?d\.?"
ARE_INDEPENDENT = r"(?:the )?(?:noises? |errors )?(?P<subject>\S+_\S+|.*dots) (?:is|are|be) (?:mutually )?independent"
_HOW = f"(?:(?:{INDEPENDENT}|drawn|sampled|chosen|picked|and|at random),? )*"
DRAWN = (
    rf"(?:the (?:index|indices) )?(?P<subject>\S+_\S+|.*dots) (?:(?:is|are|be) {_HOW}uniform(?:ly)? {_HOW}"
    rf"(?:distributed )?(?:on|from|over|in)|\\sim ?\\(?:operatorname|mathrm)\{{U(?:nif(?:orm)?)?\}})"
    rf" ?\(?(?:{_RANGE})\)?"
    rf"(?:,? ?(?:and )?(?:{INDEPENDENT})(?: of the past)?)?"
)
# In a formula these are never a product of letters.
STRAY_WORDS = frozenset((
    "all", "and", "any", "are", "but", "def", "does", "each", "even", "for", "has", "iff", "int", "let", "max", "new",
    "non", "nor", "not", "odd", "one", "real", "some", "such", "than", "that", "the", "then", "true", "two", "was",
    "when", "where", "with", "yes", "if", "is", "be", "in", "of", "or", "so", "to",
))  # fmt: skip
