"""What kind of block an environment is, going by the name that it prints."""

from __future__ import annotations

import re

from ..document import Kind

_WORDS: dict[Kind, str] = {
    "proof": "proof beweis preuve démonstration",
    "statement": "theorem lemma proposition corollary claim fact observation conjecture result property inequality "
    "sublemma bound satz théorème theoreme lemme corollaire teorema",
    "assumption": "assumption condition hypothesis hypotheses axiom postulate requirement setting",
    "definition": "definition notation convention définition",
    "algorithm": "algorithm procedure protocol method scheme subroutine",
    "aside": "remark example exercise note question problem solution case comment counterexample discussion",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}

# Classes and packages that are not among the sources declare these.
_SHORT = {
    "Theorem": "thm theo",
    "Lemma": "lem lemm",
    "Proposition": "prop propo",
    "Corollary": "cor coro corol",
    "Conjecture": "conj",
    "Definition": "defn defi dfn",
    "Assumption": "assum assump asm",
    "Remark": "rem rmk",
    "Proof": "pf ieeeproof proofof proofsketch sketch",
    "Algorithm": "algorithm2e algorithmic algo alg",
}
_PREDEFINED = {short: name for name, shorts in _SHORT.items() for short in shorts.split()} | {
    word: word.capitalize() for word in _KINDS if word not in ("comment", "bound", "case", "method", "setting")
}


def predefined_name(environment: str) -> str | None:
    return _PREDEFINED.get(environment.rstrip("*").lower())


def name_within(word: str) -> str | None:
    """For such names as Pseudoclaim, mythm and rlemma."""
    if name := predefined_name(word):
        return name
    match = re.search("proof|theorem|lemma|proposition|corollary|claim|assumption|definition|thm|defn", word.lower())
    return predefined_name(match[0]) if match else None


def plain_words(printed: str) -> str:
    """Without fonts. A name that babel would translate is taken in English."""
    words = re.sub(r"\\([a-z]+)name\b", lambda match: match[1].capitalize() if kind_of(match[1]) else "", printed)
    words = re.sub(r"\\['`^\"]|[{}]", "", words)
    return " ".join(re.sub(r"\\[A-Za-z@]+|~", " ", words).split())


def kind_of(printed: str) -> Kind | None:
    """The first word that is known decides, so that "Proof of Lemma" is a proof and "Key Lemma" a statement."""
    for word in re.findall(r"(?<![\\\w])[^\W\d]+", printed.lower()):
        if kind := _KINDS.get(word) or _KINDS.get(word.removesuffix("s")):
            return kind
    return None
