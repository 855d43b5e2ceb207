"""The phrase book's words about chance, and the spellings of each named law. See `phrases` for the form."""

from __future__ import annotations

from .entries import Property

IID = r"i\.? ?i\.? ?d\.?|independent,? (?:and )?identically[- ]distributed"
SURELY = r"almost surely|a\.s\.?|(?:with probability|w\.p\.)\s+(?:one|1(?=\s*(?:$|[,;:]|\.(?!\d)|and\b|for\b)))"
WITH_PROBABILITY = r"(?:holds )?(?:with (?:a )?probability(?: of)?|w\.p\.|with prob\.)"
BOUNDS = {
    r"at least|no less than|not less than|no smaller than|\\geq?(?:slant)?|≥|>=": r"\ge",
    r"at most|no more than|no greater than|\\leq?(?:slant)?|≤|<=": r"\le",
    "greater than|more than|larger than|exceeding|>": ">",
    "less than|smaller than|<": "<",
}
OVER_THE_DRAW = "over (?:the )?(?:random )?(?:draws?|choice|samples?|data)(?: of (?:the )?(?:samples?|data))?"
SUB_GAUSSIAN = (
    "authors define this in several ways: "
    r"write \mathbb{E}[e^{\lambda X}] \le e^{\lambda^2\sigma^2/2} \text{ for all } \lambda"
)

# What follows \sim, in lower case and without its font.
LAW_NAMES = {
    "gaussian": "n|normal|gaussian",
    "uniform": "u|unif|uniform",
    "exponential": "exp|expo|exponential",
    "poisson": "poi|pois|poiss|poisson",
    "rademacher": "rad|rademacher",
    "bernoulli": "ber|bern|bernoulli",
    "binomial": "bin|binom|binomial",
    "chi_square": "chi",
}

_NOUN = "(?: random (?:variables?|signs?))?"
_NORMAL = "(?:normal(?:ly[- ]distributed)?|Gaussian)"
_RANGE = r"(?P<value>[(\[][^,]+,[^,]+?[)\]]|\\\{.*?\\\})"
_RANDOM = ("random",)

PROPERTIES = {
    "(?:@ ?- ?)?sub-?Gaussian": Property(refusal=SUB_GAUSSIAN),
    "drawn from (?:some|any|an arbitrary) distribution": Property(),
    "pairwise independent": Property(refusal=r"write independent, or \operatorname{Cov}(X, Y) = 0 if that is enough"),
    "(?:continuous|discrete|symmetric|bounded)(?= random)": Property(refusal="say this in a formula, or leave it out"),
    "real(?:-valued)?(?= random)|(?:square-)?integrable": Property(),
    "(?:with|has|have) (?:a )?finite (?:(?:means?|expectations?)(?: and variances?)?|variances?"
    "|(?:first|second|third|fourth) moments?)": Property(),
    "not necessarily independent|possibly dependent|possibly correlated": Property(chance=_RANDOM),
    IID: Property(chance=("independent", "identical")),
    "independent of (?P<others>[^;]+?)(?=,? (?:and )?with |$)": Property(chance=_RANDOM),
    "(?:mutually |jointly )?independent": Property(chance=("independent",)),
    "identically[- ]distributed": Property(chance=("identical",)),
    f"standard {_NORMAL}(?: random)? vectors?(?: in (?P<space>@))": Property(chance=("vector",), law="standard"),
    f"standard {_NORMAL}(?: random)? vectors?": Property(chance=("vector",), law="standard"),
    f"standard {_NORMAL}s?(?: variables?)?": Property(law="standard"),
    f"{_NORMAL}{_NOUN} with mean (?P<first>@) and variance (?P<second>@)": Property(law="gaussian"),
    _NORMAL: Property(refusal=r"give its mean and variance, as in X \sim \mathcal{N}(0, \sigma^2)"),
    "Rademacher(?: variables?)?|random signs?": Property(law="rademacher"),
    f"Bernoulli{_NOUN} with (?:parameter|mean|success probability) (?P<first>@)": Property(law="bernoulli"),
    f"Poisson{_NOUN} with (?:parameter|mean|rate) (?P<first>@)": Property(law="poisson"),
    f"exponential(?:ly[- ]distributed)?{_NOUN} with rate (?P<first>@)": Property(law="exponential"),
    f"binomial{_NOUN} with parameters (?P<first>@) and (?P<second>@)": Property(law="binomial"),
    f"chi-squared?{_NOUN} with (?P<first>@) degrees of freedom": Property(law="chi_square"),
    rf"uniform(?:ly[- ]distributed)?{_NOUN} (?:on|over|in) [(\[](?P<first>[^,]+),(?P<second>[^,]+)[)\]]": Property(
        law="uniform"
    ),
    "random (?:vectors?|variables?) in (?P<space>(?:\\\\mathbb ?\\{?R\\}?|ℝ|\\\\R)\\^@)": Property(chance=("vector",)),
    "random vectors?": Property(chance=("vector",)),
    "random matri(?:x|ces)": Property(refusal="only numbers and vectors can be random"),
    r"random variables?|r\.v\.?s?\.?|random": Property(chance=_RANDOM),
    r"(?:(?:with|taking|takes?) values in|supported (?:on|in)|in) " + _RANGE: Property(formula=r"# \in @"),
    "(?:zero[- ]mean|mean[- ]zero|cent(?:e?red))|(?:with|has|have) (?:zero mean|mean zero)": Property(
        formula=r"\mathbb{E}[#] = 0", chance=_RANDOM
    ),
    "(?:with |has |have )?(?:common )?(?:mean|expectation) @": Property(formula=r"\mathbb{E}[#] = @", chance=_RANDOM),
    "(?:with |has |have )?unit variance": Property(formula=r"\operatorname{Var}(#) = 1", chance=_RANDOM),
    "(?:with |has |have )?variance at most @": Property(formula=r"\operatorname{Var}(#) \le @", chance=_RANDOM),
    "(?:with |has |have )?(?:common )?variance @": Property(formula=r"\operatorname{Var}(#) = @", chance=_RANDOM),
    "probability vectors? in (?P<space>@)": Property(chance=("simplex", "vector")),
    "probability vectors?|in the (?:probability )?simplex|simplex": Property(chance=("simplex", "vector")),
}
