"""The words that give a statement its shape. What a single hypothesis may say is in the phrase book.

Each is a pattern for `skeleton.words`.
"""

from __future__ import annotations

LINKS = (
    "(?:(?:then|moreover|furthermore|further|also|in addition|additionally|in particular|finally|now|and|again"
    "|consequently|as a consequence|as a result|hence|thus|therefore|similarly|specifically|first|secondly"
    r"|more (?:precisely|generally)|equivalently|that is|in other words|i\.e\.|in this case|besides)\b[,:]? ?)*"
)
ADDS = r"\b(?:in addition|additionally|also|further|furthermore|moreover)\b"
LIFTS = (  # an earlier condition
    r"\b(?:regardless|irrespective|no matter|whatever|whether|always|unconditional\w*|otherwise|even (?:if|when|for)"
    r"|without|in (?:any|either|every|all|both) cases?|in general)\b"
)
CHOOSES = "let|letting|fix|consider|choose|take|pick|define|denote|set|put|write"
ASSUMES = "assume|suppose|assuming|supposing"
OPENS = (
    rf"{LINKS}(?:we (?:will |shall |also |further |always )*|let us )?(?P<verb>{CHOOSES}|{ASSUMES}|here|recall)\b"
    r"(?:,? (?:also|further|moreover|in addition|additionally|now|throughout))*,?"
    r"(?: that\b| we have\b| we are given)?:? ?"
)
FOR_ALL = r"for (?:all|any|every|each|arbitrary)\b"
# Each opens a phrase that restricts the conclusion.
CONDITIONS = (
    r"(?:if|when|whenever|provided(?: that)?|as long as|so long as|assuming(?: that)?|given(?: that)?|where|under"
    r"|with|using|by (?:taking|choosing|setting)|choosing|setting|taking|letting|for|after|running|in"
    r"(?= the (?:same )?setting))\b"
)
_ASSERTS = (
    "(?:we (?:also |then |always )?(?:have|get|obtain)|one (?:has|gets|obtains)|it (?:holds|follows|is true)"
    "|there holds|satisf(?:y|ies)|verif(?:y|ies)|obeys?|gives?|yields?|achieves?|ensures?|guarantees?|attains?"
    "|enjoys?|holds?(?: true)?|(?:is|are) (?:true|satisfied|valid)|we can conclude|(?:is|are) such)"
)
_BOUND = r"(?: (?:[\w-]+ ){0,2}?(?:bounds?|inequalit(?:y|ies)|identit(?:y|ies)|estimates?|rate|guarantees?|relations?))"
A_RELATION = "(?:following )?(?:inequality|bound|identity|estimate)"
THE_FOLLOWING = rf"the following(?:{_BOUND}| (?:propert(?:y|ies)|statements?|results?))?"
LEADS_IN = (
    rf"(?:{THE_FOLLOWING} )?(?:\b(?:ensures|guarantees) that the (?:@th )?iterates? )?"
    rf"\b{_ASSERTS}(?: {THE_FOLLOWING}| the{_BOUND})?(?: holds?)?(?:,? that)?(?![a-z])"
    r"|\b(?:converges? (?:as|at the rate|with rate|(?:sub)?linearly(?: as|,? i\.e\.|,? that is)?)|has "
    r"(?:the )?convergence rate)(?![a-z])"
)
# With one of these, the relation is not simply asserted.
TWISTS = (
    r"\b(?:not(?! necessarily)|no|never|cannot|fails?|false|violat\w+|iff|only if|equivalent|necessary|sufficient"
    r"|suffices|either|or|one of|unless|otherwise|except|but|instead|replac\w+|neither|nor|conjecture\w*|whether"
    r"|(?:can|may|might) (?:find|be|choose|happen)|in order|to ensure|infinitely|resp\w*)\b|n't\b"
)
EXISTS = r"\b(?:there (?:exists?|is|are)|exists?|for some|for at least|some(?! distribution))\b"
BY_CHANCE = r"\b(?:probability|w\.h\.p|w\.p|in expectation|on average|almost)\b"
# The phrase book reads these words as part of a conclusion.
IN_A_CONCLUSION = (
    r"(?:with probability (?:at least|at most|greater than|larger than) @"
    r"|there (?:exists?|is|are) (?:an? )?(?:absolute |universal |numerical |positive )*constants? @ such that"
    r"|for some (?:absolute |universal |numerical |positive )*constants? @|\bas #|almost surely"
    r"|for (?:all )?(?:sufficiently (?:large|small)|large enough) @)"
)
VERBS = r"(?:is|are|be|has|have|satisf(?:y|ies)|denotes?|minimi[sz]es|holds?|attains|exists?)\b"

KINDS = r"(?:assumptions?|conditions?|hypothes[ie]s|algorithms?|alg\.|theorems?|thm\.|lemmas?|propositions?|corollary)"
_REFERENCE = rf"(?:{KINDS} ?)?\(?&\)?"
REFERENCES = rf"{_REFERENCE}(?:(?:,? and |, | ?-+ ?| to ){_REFERENCE})*"
CITES_ASSUMPTIONS = (
    rf"(?:under |in )?(?:all )?(?:the )?(?:same )?(?:(?:assumptions?|conditions?|hypothes[ie]s|setting|notations?)"
    rf"(?: and \w+)? (?:as )?(?:of|in|from) )?(?:(?P<subject>%)(?: (?:is|be))? as in |(?:the \w+ )?% satisf(?:y|ies) )?"
    rf"{REFERENCES}(?: (?:holds?(?: true)?|(?:is|are|be) (?:satisfied|true|met|in force)))?"
)
EQUATION = r"(?:(?:the )?\b(?:equations?|eqn?s?\.|inequality|condition|recursion|recurrence|bound) ?)?(?:\((&)\)|(&))"
# What may stand around the name of a method, and say nothing more.
ABOUT_A_METHOD = (
    r"\b(?:the|a|an|its|any|sequences?|iterates?|iterations?|points?|updated?|updates|of|in|by|from|be|is|are|we|run"
    r"|running|generated|produced|computed|obtained|given|defined|denotes?|algorithm|method|rule|scheme"
    r"|steps?|at|outputs?"
    r"|according to|as|using|via|applied to|on|follows?|recursion|form|i\.e\.|consider|that|satisfying|let"
    r"|last|final)(?![a-z])"
)
METHOD = (
    r"\b(?P<method>(?:(?:projected|stochastic|accelerated|proximal|online|mirror|coordinate|conditional|conjugate"
    r"|generalized|normalized|preconditioned|noisy|inexact) )*(?:(?:sub)?gradient (?:descent|method"
    r"|algorithm)|[SPO]?GD)"
    r"|Frank-+Wolfe|heavy[- ]ball|proximal point)\b"
)
STEP_SIZE = r"(?:an? |the )?(?:constant |fixed )?(?:adaptive )?(?:step[- ]?(?:size|length)s?|learning rates?)"

# Outside statements.
STUDIES = (
    r"(?:we (?:\w+ )?|this (?:paper|work|note) )(?:considers?|stud(?:y|ies)|focus(?:es)? on|deals? with"
    r"|(?:is|are) (?:concerned with|interested in(?: solving)?)|(?:aim|want|wish) to solve)"
)
EVERYWHERE = (
    r"\b(?:throughout|henceforth|hereafter|from (?:now|here) on|in what follows|in the sequel|convention|standing"
    r"|(?:we|will|is|are) always|(?:rest|remainder) of (?:this|the)|unless (?:otherwise|stated|specified))\b"
)
IN_THIS_PART = r"\b(?:in|for) (?:this|these) (?:paper|work|note|article|book|thesis|chapter|section|lecture)s?\b"
RESTRICTS = (
    r"\b(?:assum(?:e|ed|es|ing)|suppos\w+|restrict\w*|loss of generality|w\.?l\.?o\.?g|impos\w+|requires? that"
    r"|we (?:\w+ )?(?:consider|focus|work|take|fix|set|choose|study|require"
    r"|need|normali[sz]e)|must satisfy"
    r"|(?:is|are) (?:taken|understood|required|chosen|normali[sz]ed)"
    r"|(?:assumption|hypothes[ie]|condition|requirement)s?(?::| (?:is|are) that| that #))"
)
IS_LOCAL = (
    r"\b(?:if|when|example|instance|e\.g|case|say|called|said|suppose|imagine|would|could|might|not|previous\w*)\b"
)
SETTING = "setting|set-?up|prelim|assumption|notation|problem|model|background|introduction|formulation|definition"
