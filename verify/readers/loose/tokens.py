"""LaTeX to tokens, without what only affects looks. Each token keeps its place, so that it can be edited."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..source import closing_brace


class Token(NamedTuple):
    text: str
    start: int
    end: int
    mark: str = ""  # "open" or "close" if a bracket's size says so; "group" on an underbrace; of prose, its words


def _table(meanings: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in meanings.items() for spelling in spellings.split()}


_GREEK = frozenset(
    "\\" + name
    for name in re.split(
        r"\s+",
        """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho
        varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi
        Omega ell""",
    )
)
WIDE, ROW, WORDS = r"\quad", "\\\\", r"\text"
ORDERS = ("<", r"\le", "=", r"\ge", ">")
STEP_SIGNS = (*ORDERS, r"\lesssim", r"\gtrsim", r"\approx", r"\preceq", r"\succeq", r"\prec", r"\succ", r"\asymp")
LOEWNER = {r"\preceq": r"\le", r"\succeq": r"\ge"}
DEFINES = (":=", "=:", r"\gets")
RELATIONS = (*STEP_SIGNS, *DEFINES, r"\in", r"\ne", r"\sim", r"\to", r"\subset", r"\rel")
ACCENTS = (r"\hat", r"\tilde", r"\bar", r"\check", r"\dot", r"\ddot", r"\underline", r"\breve", r"\mathring")
OPENING = ("(", "[", r"\{", "{", r"\langle", r"\lfloor", r"\lceil", r"\begin")
CLOSING = (")", "]", r"\}", "}", r"\rangle", r"\rfloor", r"\rceil", r"\end")

_SAME = _table(
    {
        r"\le": r"\leq \leqslant \leqq ≤ <=",
        r"\ge": r"\geq \geqslant \geqq ≥ >=",
        "<": r"\lt \lneq",
        ">": r"\gt \gneq",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq \equiv \vcentcolon=",
        "=:": r"\eqqcolon",
        r"\gets": r"\leftarrow",
        r"\ne": r"\neq \not= ≠",
        r"\approx": r"\simeq \cong",
        r"\to": r"\rightarrow \longrightarrow \mapsto \downarrow \uparrow",
        r"\subset": r"\subseteq \supset \supseteq \subsetneq",
        r"\preceq": r"\preccurlyeq",
        r"\succeq": r"\succcurlyeq",
        r"\rel": r"\notin \not \ll \gg \propto \perp \ni \nleq \ngeq \nless \ngtr",
        r"\implies": r"\Rightarrow \Longrightarrow \therefore",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \Leftarrow \impliedby",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\dbinom \tbinom",
        r"\cdot": r"\times \cdotp ·",
        "-": "− –",
        "*": r"\ast \star",
        "'": r"\prime",
        r"\top": r"\intercal",
        "[": r"\lbrack",
        "]": r"\rbrack",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "|": r"\vert \lvert \rvert",
        r"\|": r"\Vert \lVert \rVert \parallel",
        r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \vdots \ddots ...",
        r"\log": r"\ln",
        r"\max": r"\sup",
        r"\min": r"\inf",
        r"\check": r"\widecheck",
        r"\cup": r"\bigvee",
        r"\hat": r"\widehat \Hat",
        r"\tilde": r"\widetilde \Tilde",
        r"\bar": r"\overline",
        WIDE: r"\qquad \hfill",
        ":": r"\colon",
        r"\nabla": r"\triangledown",
        r"\sqrt": "√",
    }
)
# Above a letter, these are no relations.
_MARKS = {name: rf"\operatorname{{{name[1:]}}}" for name in (r"\perp", r"\downarrow", r"\uparrow", r"\parallel")}
_NAMED = _table(
    {
        r"\log": "log ln",
        r"\exp": "exp",
        r"\tr": "tr Tr trace Trace",
        r"\max": "max sup",
        r"\min": "min inf",
        r"\Pr": "Pr Prob",
        r"\argmin": "argmin",
        r"\argmax": "argmax",
        r"\arg": "arg",
        "I": "Id",
    }
)
_FONTS = _table(
    {
        r"\mathbf": r"\mathbf \boldsymbol \bm \pmb \vec \bf \bold \textbf",
        r"\mathcal": r"\mathcal \cal",
        r"\mathscr": r"\mathscr",
        r"\mathbb": r"\mathbb \mathbbm \mathds \Bbb",
        r"\mathfrak": r"\mathfrak",
        "": r"\mathit \mathnormal \it",
    }
)
_SPECIAL = _table(
    {
        r"\mean": r"\mathbb{E} \mathbf{E} \operatorname{E}",
        r"\Pr": r"\mathbb{P} \operatorname{P}",
        r"\indicator": r"\mathbb{1} \mathbb{I}",
        "0": r"\mathbf{0}",
        r"\ones": r"\mathbf{1}",
        "I": r"\mathbf{I}",
    }
)
_UPRIGHT = (
    "text|textrm|textit|textup|textnormal|textsc|textsf|texttt|emph|mbox|hbox|mathrm|mathsf|mathtt|"
    "operatorname(?:withlimits)?"
)
_IGNORED = (
    "displaystyle|textstyle|(?:script)+style|limits|nolimits|nonumber|notag|qedhere|qed|mathop|mathrel|mathbin|mathord|mathopen|"
    "mathclose|mathinner|ensuremath|smash|mathclap|mathllap|mathrlap|lefteqn|boxed|MoveEqLeft|allowbreak|displaybreak|"
    "footnotemark|thinspace|enspace|relax|protect|xspace|nobreak|small|footnotesize|scriptsize|normalsize|middle|"
    "IEEEnonumber|IEEEyesnumber|noindent|strut|mathstrut|nulldelimiterspace|substack"
)
_DROPPED = "label|tag|hspace|vspace|color|textcolor|phantom|vphantom|hphantom|footnote|mspace|cite"
_LAYOUTS = "aligned|split|gathered|alignedat|multlined|subarray|lgathered"
_PIECE = re.compile(
    rf"""(?P<blank>(?:[\s~$]|\\[\s,;:!>/]|\\(?:{_IGNORED})(?![a-zA-Z])|\\m?kern\s*-?[\d.]*\s*(?:mu|pt|em)?
        |\\(?:begin|end)\s*\{{(?:{_LAYOUTS})\}}(?:\[[tbc]\])?(?:\{{[\dlc]\}})?)+)
    |(?P<dropped>\\(?:{_DROPPED})\*?\s*\{{)
    |(?P<size>\\(?:(?P<left>m?left|[bB]igg?l)|(?P<right>m?right|[bB]igg?r)|[bB]igg?m?)(?![a-zA-Z])\s*\.?)
    |(?P<words>\\(?P<upright>{_UPRIGHT}|(?:short)?intertext|ref)\*?\s*\{{|\{{\s*\\(?:rm|sf|sc|tt)(?![a-zA-Z]))
    |(?P<over>\\(?:stackrel|overset|underset)\s*\{{)
    |(?P<brace>\\(?:underbrace|overbrace)\s*\{{)
    |(?P<row>\\\\\*?(?:\[\s*-?[0-9.]+\s*[a-z]{{2}}\s*\])?)
    |(?P<environment>\\(?:begin|end)(?![a-zA-Z]))
    |(?P<run>(?<![a-zA-Z\\])(?:Pr|KL(?=\s*(?:\(|\\left))|[Vv]ar|Cov|[Tt]r|exp|log|ln|det|diag|vol|poly|sup|inf|max|min|Reg|[A-Za-z][a-z]{{3,}})(?![a-zA-Z])(?=\s*(?:[(\[_]|\\left)))
    |\\(?:mathbf|boldsymbol|bm|mathit|textbf)\s*\{{\s*(?P<bold>[A-Za-z][a-z]{{2,}})\s*\}}
    |(?P<number>[0-9]+(?:\.[0-9]+)?)
    |\\not\s*=|\\vcentcolon\s*=|:\s*=|=:|[<>]=|\.\.\.|\\[a-zA-Z]+|\\.|.""",
    re.VERBOSE | re.DOTALL,
)
_NOTE = re.compile(r"\s*[_^]\s*(?:(?P<brace>(?:\\[a-zA-Z]+\s*)?\{)|\\[a-zA-Z]+|\S)")
_BRACE = re.compile(r"\\(?:underbrace|overbrace)\s*\{")
_ARGUMENT = re.compile(r"\s*(?:(?P<brace>\{)|\\[a-zA-Z]+|\S)")
_BY_DEFINITION = re.compile(r"def|\\Delta|\\triangle", re.IGNORECASE)
_OF_LAWS = ("d", "D", "p", "P", "law", "dist", "st", "iid")


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    return _with_fonts(_scan(text, start, len(text) if end is None else end))


def is_letter(text: str) -> bool:
    return (len(text) == 1 and text.isalpha()) or text in _GREEK or text.startswith((r"\math", r"\operatorname"))


def braces_in(text: str, start: int, end: int) -> Iterator[tuple[list[Token], list[Token]]]:
    """What each underbrace or overbrace spans, and its note."""
    for match in _BRACE.finditer(text, start, end):
        close = closing_brace(text, match.end(), end)
        if note := _NOTE.match(text, close + 1, end):
            span = (note.end(), closing_brace(text, note.end(), end)) if note["brace"] else (note.end() - 1, note.end())
            is_plain = note["brace"] == "{" or not note[0].strip()[1:].lstrip().startswith("\\")
            if is_plain and (body := tokenize(text, match.end(), close)) and (words := tokenize(text, *span)):
                yield body, words


def _scan(text: str, position: int, end: int) -> list[Token]:
    found: list[Token] = []
    mark = ""
    notes: dict[int, int] = {}  # where a note under a brace starts, and where it ends
    while position < end:
        position = notes.pop(position, position)
        if (match := _PIECE.match(text, position, end)) is None:
            break
        kind, start, position = match.lastgroup, match.start(), match.end()
        if kind == "dropped":
            position = closing_brace(text, position, end) + 1
        elif kind == "size":
            mark = "" if match[0].endswith(".") else "open" if match["left"] else "close" if match["right"] else ""
        elif kind == "words":
            position = (close := closing_brace(text, position, end)) + 1
            found += _words(text, match, close)
        elif kind in ("run", "bold"):
            _add(found, Token(_NAMED.get(match[kind], rf"\operatorname{{{match[kind]}}}"), start, position))
        elif kind == "over":
            position = _stacked(text, match, end, found)
        elif kind == "environment":
            position = closing_brace(text, position + 1, end) + 1
            found.append(Token(match[0], start, position, text[match.end() : position].strip("{} ")))
        elif kind == "brace":
            found.append(Token("{", start, position, "group"))
            if note := _NOTE.match(text, closing_brace(text, position, end) + 1, end):
                notes[note.start()] = closing_brace(text, note.end(), end) + 1 if note["brace"] else note.end()
        elif match[0] in "^_" and found and found[-1].text in RELATIONS and (note := _NOTE.match(text, start, end)):
            # Above a relation stands a reason. Below it stands a sense of its own, such as "in probability".
            position = closing_brace(text, note.end(), end) + 1 if note["brace"] else note.end()
            found[-1] = found[-1]._replace(text=r"\rel") if match[0] == "_" else found[-1]
        elif kind != "blank":
            spelling = ROW if kind == "row" else "".join(match[0].split())
            # \frac12 and x^23 take one digit at a time.
            if (kind == "number" and found and found[-1].text in ("^", "_", r"\frac", r"\sqrt", *_FONTS)) or (
                kind == "number" and len(found) > 1 and found[-2].text == r"\frac" and found[-1].text != "{"
            ):
                spelling, position = spelling[0], start + 1
            mark = mark or {r"\lv": "open", r"\lV": "open", r"\rv": "close", r"\rV": "close"}.get(spelling[:3], "")
            spelling = {"<": r"\langle", ">": r"\rangle"}.get(spelling, spelling) if mark else spelling
            mark = spelling if spelling in (r"\sup", r"\inf") else mark
            is_a_mark = spelling in _MARKS and "^" in [token.text for token in found[-2:] if token.text != "{"][-1:]
            _add(found, Token(_MARKS[spelling] if is_a_mark else _SAME.get(spelling, spelling), start, position, mark))
            mark = ""
    return found


def _add(found: list[Token], token: Token) -> None:
    before = found[-1] if found else Token("", 0, 0)
    if token.text == before.text == "|" and before.end == token.start and not (token.mark or before.mark):
        found[-1] = Token(r"\|", before.start, token.end)
    elif token.text in RELATIONS and before.text == r"\rel" and token.start - before.end < 2:
        pass  # \not has denied it
    elif token.text == "}" and before.text in RELATIONS and [t.text for t in found[-2:-1]] == ["{"]:
        del found[-2]
        if [t.text for t in found[-3:-1]] in (["_"], [ROW, "_"], ["&", "_"]):  # it is set low, below nothing
            del found[-2]
    elif token.text in (r"\min", r"\max") and before.text == r"\arg":
        found[-1] = Token(rf"\arg{token.text[1:]}", before.start, token.end)
    elif (
        token.text == "}" and before.text == "{" and (len(found) < 2 or found[-2].text not in ("^", "_", "}", r"\frac"))
    ):
        found.pop()
    else:
        found.append(token)


def _words(text: str, match: re.Match[str], close: int) -> list[Token]:
    """One word is a name, and several are prose."""
    inside, place = text[match.end() : close], (match.start(), close + 1)
    bare = re.sub(r"\\[,;:! ]|\\(?:rm|sf|bf|it|sc|text[a-z]{2}|mathrm)(?![a-zA-Z])|[{}~]", " ", inside)
    word, style = bare.strip(), match["upright"] or "mathrm"
    is_math = style.startswith(("math", "operatorname"))
    if not word:
        return []
    if re.fullmatch(r"\$[^$]*\$", word):  # a formula in a box
        return _scan(text, match.end(), close)
    if word.replace(" ", "").replace("\\", "") in _NAMED:
        return [Token(_NAMED[word.replace(" ", "").replace("\\", "")], *place)]
    if re.fullmatch(r"[A-Za-z]", word):
        return [Token(_SPECIAL.get(rf"\operatorname{{{word}}}", word), *place)]
    is_prose = word.lower() in _JOINING or style.endswith(("intertext", "ref"))
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9-]*", word) and not is_prose:
        return [Token(rf"\operatorname{{{word}}}", *place)]
    if is_math and re.search(r"\\[a-zA-Z]|[_^]", word) and not re.search(r"(?<![\\a-zA-Z])[a-z]{3}", word):
        return [Token("{", match.start(), match.end()), *_scan(text, match.end(), close), Token("}", close, close + 1)]
    return [Token(WORDS, *place, " ".join(word.split()))]


_JOINING = ("and", "or", "for", "if", "where", "with", "when", "since", "as", "by", "so", "then", "otherwise", "while",
            "hence", "thus", "because", "whenever", "else", "implies", "iff", "on", "in")  # fmt: skip


def _stacked(text: str, match: re.Match[str], end: int, found: list[Token]) -> int:
    """A note on a relation, or a range under an operator. Returns where it ends."""
    note_end = closing_brace(text, match.end(), end)
    if (argument := _ARGUMENT.match(text, note_end + 1, end)) is None:
        return end
    stop = closing_brace(text, argument.end(), end) + 1 if argument["brace"] else argument.end()
    base = [token for token in _scan(text, note_end + 1, stop) if token.text not in "{}"]
    note = text[match.end() : note_end]
    if len(base) == 1 and base[0].text in RELATIONS:
        sign = base[0]
        if re.sub(r"\\[a-z]+|[{}\s.]", "", note) in _OF_LAWS:
            sign = sign._replace(text=r"\sim")
        elif "?" in note or "!" in note:  # it is asked, or demanded
            sign = sign._replace(text=r"\rel")
        found.append(sign._replace(text=":=") if sign.text == "=" and _BY_DEFINITION.search(note) else sign)
    else:
        script = Token("_" if "under" in match[0] else "^", match.start(), match.end() - 1)
        inside = (argument.end(), stop - 1) if argument["brace"] else (note_end + 1, stop)
        for token in (*_scan(text, *inside), script):
            _add(found, token)
        found += _scan(text, match.end() - 1, note_end + 1)
    return stop


def _with_fonts(tokens: list[Token]) -> list[Token]:
    """A font becomes part of each letter that it sets."""
    found: list[Token] = []
    fonts, waiting = [""], ""  # in each group that is open; and of the next token
    for token in tokens:
        if token.text in _FONTS:
            is_switch = token.text in (r"\bf", r"\cal", r"\it")
            fonts[-1], waiting = (_FONTS[token.text], "") if is_switch else (fonts[-1], _FONTS[token.text])
            continue
        font, waiting = waiting or fonts[-1], ""
        if token.text == "{":
            fonts.append(font)
        elif token.text == "}":
            fonts = fonts[:-1] or [""]
        elif font and (len(token.text) == 1 or token.text in _GREEK):
            name = rf"{font}{{{token.text}}}"
            is_script = bool(found) and (found[-1].text in "_^" or [t.text for t in found[-2:]] == ["_", "{"])
            if (is_letter(token.text) and not is_script) or (name in _SPECIAL and not is_script):
                token = token._replace(text=_SPECIAL.get(name, name))
            elif is_letter(token.text) and font != r"\mathbf":
                token = token._replace(text=name)
        if token.text == "}" and len(found) > 1 and found[-2].text == "{" and _is_whole(found[-1].text):
            found[-2:] = [found[-1]]
        else:
            found.append(token)
    return found


def _is_whole(text: str) -> bool:
    """Whether braces around this one token add nothing."""
    return is_letter(text) or text in (*RELATIONS, *_SPECIAL.values(), *_NAMED.values(), r"\nabla", "+", "-", ",", "*")


_PRINTED = {
    r"\mean": r"\mathbb{E}",
    r"\tr": r"\operatorname{tr}",
    r"\ones": r"\mathbf{1}",
    r"\indicator": r"\mathbb{1}",
    r"\argmin": r"\operatorname{argmin}",
    r"\argmax": r"\operatorname{argmax}",
    r"\rel": r"\not",
}


def spelt(tokens: Iterable[Token]) -> str:
    """LaTeX that gives the same tokens again."""

    def one(token: Token) -> str:
        if token.text == WORDS:
            return (
                rf"\text{{ {token.mark} .}}"
                if " " not in token.mark and token.mark.lower() not in _JOINING
                else rf"\text{{{token.mark}}}"
            )
        if token.text in (r"\begin", r"\end"):
            return f"{token.text}{{{token.mark}}}"
        if token.text in (r"\min", r"\max"):
            return token.mark or token.text
        size = {"open": r"\bigl", "close": r"\bigr", "group": r"\underbrace"}.get(token.mark, "")
        return size * (token.text in ("|", r"\|", "{")) + _PRINTED.get(token.text, token.text)

    return " ".join(map(one, tokens))
