"""Words that only name or announce a formula. Without them, a hypothesis says the same."""

from __future__ import annotations

import re

from . import wording
from .skeleton import words
from .subjects import defined_by
from .symbols import LETTER

_THAT_IS = r"(?:[,:]|,? (?:i\.e\.|that is|namely|in the sense that|meaning that)[,:]?)"
_GLOSS = (
    r"(?:(?:is|are|be) (?:conditionally )?(?:unbiased|an unbiased estimat\w+(?: of %)?|(?:uniformly )?bounded"
    r"(?: from)?(?: below)?)|(?:has|have|with) (?:uniformly )?bounded (?:variance|second moments?|(?:sub)?gradients)"
    r"|satisf(?:y|ies) the [^ ,:]+(?: \(\w+\))? (?:condition|inequality)(?: with (?:constant|parameter) %)?)"
)
_GLOSSED = r"(?:(?:the|its|their) (?:[\w-]+ ){0,3}?(?:%(?: of %)? )?|% )?"
_COUNT = "the (?:total |max |maximum )?number of (?:steps|iterations|rounds)"
_UPDATE = r"(?:the (?:update|recursion|iteration|method|scheme|algorithm)(?: rule)?:? )?"
_IN_A_SENTENCE = (
    (rf"(?:^|(?<=, )|(?<=and )){_GLOSSED}{_GLOSS}(?:,? and {_GLOSS})?{_THAT_IS} (?=#|{wording.FOR_ALL})", ""),
    (r" ?\((?:but |and )?((?:not necessarily|possibly) [\w-]+)\)|,? but (not necessarily \w+)", r", \1\2"),
    (
        rf"^(?:{wording.STUDIES} )?(?:the |an? )?(?:[\w-]+ ){{0,4}}problems?(?: of the form)?:? (@)(?=$|,| where)",
        r"\1 is a problem",
    ),
    (
        r"^(%) and (%) (?:be|are) (?:two )?(?:([\w-]+ )?sequences)( of [\w -]+?)?(?=$| such that| satisfying)",
        r"\1 is a \3sequence\4, \2 is a \3sequence\4",
    ),
    (
        rf"^{wording.STEP_SIZE} (?:% )?(?:satisf(?:y|ies)|(?:is|be) (?:chosen |set )?(?:such that|so that"
        r"|as|to)) (?=#)",
        "step size ",
    ),
    (r"(?<=set),? and let (%) (?:be|denote) its diameter", r" with diameter \1"),
    (r"^(%) (?:is|be|denotes?) the diameter of (%)", r"\2 has diameter \1"),
    (
        r"^(?:the )?(?:problem ?)?(\(?&\)?) (?:has|admits) (?:an? |at least one )(?:optimal )?(?:solution"
        r"|minimizer),? (%)",
        r"\2 is a solution of \1",
    ),
    (r"(?<= and )we (?=let |write |denote |define |set )", ""),
    (rf"^{_COUNT} (?:is|be) (%)$|^(%) (?:is|be|denotes?) {_COUNT}$", r"\1\2 is a number of steps"),
    (r"^by (%) (?=an? |the )", r"\1 is "),
    (r"(?<= and )by (%) (?=an? |the )", r"\1 is "),
    (r"^(@ be .* and @) (?=an? )", r"\1 be "),
    (
        r"^(?:% (?:be|is|are|denotes?) )?(?:the |a |any )?(?:sequence(?: of iterates)?|iterates)(?: %)?"
        r"(?: (?:be|is|are))?(?: (?:generated|produced|defined|given|obtained))?(?: (?:of|by|from"
        rf"|in))? {_UPDATE}(?=#)",
        "",
    ),
    (rf"^% (?:be|is|are) (?:generated|produced|updated) (?:by|as|via) {_UPDATE}(?=#)|^running {_UPDATE}(?=#)", ""),
)

_ROLE = (
    r"(?:(?:function[- ]value|optimality|duality|initial|squared|weighted|running|cumulative|static|Bregman|Lyapunov"
    r"|objective|composite|next|proximal|constant|fixed|average[d]?) )*"
    r"(?:sub-?optimality(?: gap)?|gap|distance|error|residual|regret|average|iterate|condition number|ratio|potential"
    r"|function|objective|divergence|gradient mapping|(?:optimal|minimum|minimal) value|step[- ]?size|learning rate"
    r"|momentum(?: parameter)?|(?:starting|initial) point|parameter|constant)s?"
)
_OF = (
    r"(?: (?:of|to|at|after|against|from|between|and|with respect to|associated with|induced by)"
    r"(?: [\w-]+){0,4}?(?: \$[^$=<>]*\$)?){0,4}"
)
_FORMULA = r"(?P<formula>\$[^$]*\$)"
_NAMED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_FORMULA} (?:(?:is|are|be|denotes?|for|as) )?(?:the|an?|its|our) {_ROLE}(?P<of>{_OF})",
        rf"(?:the|its|our) {_ROLE}(?P<of>{_OF})(?: (?:is|be))?(?: (?:defined|given|denoted))?(?: (?:as"
        rf"|by))?:? {_FORMULA}",
    )
]
_IDLE = re.compile(
    r"\$[a-zA-Z]\$ is a number of steps|"
    r"\$\\(?:Pi|operatorname\{[pP]roj\})_[^$]*\$ (?:is|be|denotes?) the (?:Euclidean |orthogonal )?projection"
    r"(?: operator)?(?: on(?:to)? (?:the set )?\$[^$]*\$)?"
)
_BARS = r"(?:\\left|\\right)?\\(?:\||[lr]?Vert)(?:_\{?2\}?)?"
_LIPSCHITZ_GRADIENT = re.compile(
    rf"{_BARS}\\nabla(?P<f>{LETTER})\((?P<x>[a-z])\)-\\nabla(?P=f)\((?P<y>[a-z])\){_BARS}\\leq?(?:slant)?"
    rf"(?P<constant>{LETTER}){_BARS}(?:(?P=x)-(?P=y)|(?P=y)-(?P=x)){_BARS}".replace("(?![a-zA-Z])", "")
)
_AT_ALL_POINTS = (
    r"for (?:all|any|every) \$(?P<points>[a-z], ?[a-z])(?P<space>\s*\\in\s*\\mathbb\{R\}\^\{?[a-z]\}?)?\s*\$"
)
_THERE_IS = r"(?:there (?:exists?|is) (?:a constant )?(?P<sign>\$[^$]*>\s*0\s*\$) such that,? )?"
_OF_ALL_POINTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_THERE_IS}{_FORMULA},? {_AT_ALL_POINTS}",
        rf"{_THERE_IS}{_AT_ALL_POINTS}(?:,? (?:we have|it holds)(?: that)?)?[,:]? {_FORMULA}",
    )
]


def as_a_class(clause: str) -> str:
    """The inequality that defines a smooth function, as that word. The prover then has all that it knows of them."""
    for pattern in _OF_ALL_POINTS:
        found = pattern.fullmatch(clause)
        own = found and _LIPSCHITZ_GRADIENT.fullmatch("".join(found["formula"][1:-1].split()))
        if found and own and {own["x"], own["y"]} == set(re.findall("[a-z]", found["points"])):
            return f"{found['sign'] + ' and ' if found['sign'] else ''}${own['f']}$ is ${own['constant']}$-smooth"
    return clause


def plainer(sentence: str) -> str:
    """Of a skeleton."""
    for pattern, replacement in _IN_A_SENTENCE:
        sentence = words(pattern).sub(replacement, sentence)
    return sentence


def without_its_role(clause: str) -> str:
    """As in "κ = L/μ is the condition number". What a bound is called may say more, unless it is of nothing else."""
    for pattern in _NAMED:
        if (found := pattern.fullmatch(clause)) and re.search(r"[<>=]|\\(?:in|[lg]eq?)(?![a-z])", found["formula"]):
            says_no_more = not re.search(r"convex|smooth|Lipschitz|bounded|positive|negative|monoton", found["of"])
            says_no_more &= "distance" not in clause or bool(re.search(r"\||Vert|dist\}", found["formula"]))
            has_its_range = re.search(r">\s*0|0\s*<|[(\[]\s*0\s*,|\\in\s*\\mathbb\{R\}\^", found["formula"])
            is_plain = has_its_range and not found["of"] and re.search("step|learning|point|parameter|constant", clause)
            if is_plain or (says_no_more and defined_by(found["formula"][1:-1])):
                return found["formula"]
    return clause


def ends_in_a_definition(sentence: str) -> bool:
    """Of a skeleton, as in "We measure progress by the gap …"."""
    is_conditional = words(rf"^{wording.CONDITIONS}|#.*#").search(sentence)
    return not is_conditional and bool(words(rf"\b(?:(?:the|its|our) {_ROLE}|defined (?:as|by)):? #$").search(sentence))


def says_nothing(clause: str) -> bool:
    """It only names a count, or explains a notation that the formula reader has."""
    return bool(_IDLE.fullmatch(clause))
