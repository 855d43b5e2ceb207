"""The notation of methods: projections, proximal steps, resolvents, subgradients, minimisers and expectations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..logic.methods import minimizes
from ..logic.terms import ONE, TWO, ZERO, Term, call, conjuncts, mul, op, upward
from .drafts import indexed, named
from .grammar import Node
from .names import Spelling, is_call_bracket, lone_name, starts_with_letter, text_of

if TYPE_CHECKING:
    from .formula import Reader

_PROJECTIONS = ("Pi", "P", "Pcal", "proj", "Proj", "pi")
_IDENTITIES = ("I", "Id", "id")
_DOMAINS = r"write \arg\min_{u}, \arg\min_{u \in C}, \arg\min_{t \ge 0} or \arg\min_{t \in [0, 1]}"


def member_of(reader: Reader, spelt: Spelling, *kinds: str) -> Term | None:
    """The function, map or set that this spells, if it is of one of these kinds."""
    models = reader.names.models
    if spelt.index is not None and spelt.sequence in models and models[spelt.sequence].kind == "family":
        return indexed(spelt.sequence, reader.expression(spelt.index)) if "function" in kinds else None
    return named(spelt.name) if spelt.name in models and models[spelt.name].kind in kinds else None


def set_of(reader: Reader, node: Node) -> Term | None:
    factor = lone_name(node.children[1] if node.type == "group" else node)
    return None if factor is None else member_of(reader, Spelling(factor), "set")


def _argument(reader: Reader, where: Any, items: list[Any]) -> tuple[Term, list[Any]]:
    """The one argument in the brackets that come next, and the scripts after them."""
    if not items or not is_call_bracket(items[0]):
        raise reader.error(where, "give its argument in brackets")
    bracket, *scripts = items.pop(0).children
    return reader.expression(bracket.children[1]), scripts


def named_step(reader: Reader, factor: Node, items: list[Any]) -> Term | None:
    """Π_C(x), diam(C), dist(x, C), and the resolvent J_{αA}(x) with its reflection R_{αA}(x)."""
    spelt, models = Spelling(factor), reader.names.models
    if spelt.rest or not items or not is_call_bracket(items[0]) or spelt.name in reader.names.functions:
        return None
    if spelt.stem in _PROJECTIONS and spelt.index is not None and (region := set_of(reader, spelt.index)):
        point, scripts = _argument(reader, factor, items)
        return reader.scripted(call(region, "project", point), scripts)
    *others, last = items[0].children[0].children[1].children[::2]
    if (spelt.name, len(others)) in (("diam", 0), ("dist", 1), ("d", 1)) and (region := set_of(reader, last)):
        points, scripts = list(map(reader.expression, others)), items.pop(0).children[1:]
        measure = op("bars", points[0] - call(region, "project", *points)) if points else call(region, "diameter")
        return reader.scripted(measure, scripts)
    lowered = [] if spelt.index is None else [token.value for token in spelt.index.tokens() if token.type == "NAME"]
    if (
        spelt.stem in ("J", "R")
        and spelt.index is not None
        and any(models[n].kind == "map" for n in lowered if n in models)
    ):
        step, member = _scaled_member(reader, spelt.index, "map")
        point, scripts = _argument(reader, factor, items)
        image = call(member, "resolvent", point, step)
        return reader.scripted(image if spelt.stem == "J" else op("add", mul(TWO, image), -point), scripts)
    return None


def resolvent(reader: Reader, factor: Node, items: list[Any]) -> Term | None:
    """(I + αA)⁻¹(x), whose brackets may be left off one letter."""
    bracket, *scripts = factor.children
    total = bracket.children[1].only("sum")
    if total is None or len(total.children) != 3 or total.children[1].value != "+" or len(scripts) != 1:
        return None
    first = "".join(token.value for token in total.children[0].tokens())
    maps = {name for name, model in reader.names.models.items() if model.kind == "map"}
    has_a_map = bool(maps) and not any(token.value in reader.names.matrix_letters for token in total.tokens())
    if first not in _IDENTITIES or text_of(scripts[0]) != "^-1" or not has_a_map:
        return None
    step, member = _scaled_member(reader, Node("sum", [total.children[2]]), "map")
    if items and starts_with_letter(items[0]) and not any(item.type == "factor" for item in items[1:2]):
        return call(member, "resolvent", reader.adjacent(items)[0], step)
    point, after = _argument(reader, factor, items)
    return reader.scripted(call(member, "resolvent", point, step), after)


def prox(reader: Reader, token: Any, scripts: list[Any], items: list[Any]) -> Term:
    """prox_{λf}(x) is ridge(x, λ)."""
    if [s.type for s in scripts] != ["script"] or scripts[0].children[0].type != "SUB" or not reader.names.models:
        raise reader.error(token, r"write \operatorname{prox}_{\lambda f}(x), and say what f is")
    step, member = _scaled_member(reader, scripts[0].children[1], "function")
    point, after = _argument(reader, token, items)
    return reader.scripted(call(member, "ridge", point, step), after)


def _scaled_member(reader: Reader, node: Node, kind: str) -> tuple[Term, Term]:
    """As in γh, h/L and (1/L) f_i."""
    point = named("#point")

    def split(term: Term) -> tuple[Term, Term]:
        own = [arg for arg in term.args if point.name in arg.free]
        if term.op == "call" and term.args[1] is point and term.name == ("apply" if kind == "map" else "value"):
            return ONE, term.args[0]
        if len(own) != 1 or not (term.op in ("mul", "times") or (term.op == "div" and own[0] is term.args[0])):
            raise reader.error(node, f"write a number times one {kind} here, and say what that {kind} is")
        step, member = split(own[0])
        return step / term.args[1] if term.op == "div" else mul(
            *(a for a in term.args if a is not own[0]), step
        ), member

    return split(reader.at_point(point).expression(node))


def gradient(reader: Reader, factor: Node, items: list[Any]) -> Term:
    """∇f(x), and ∂f(x) where a selection may stand."""
    names, is_partial = reader.names, factor.children[0].value == "partial"
    sign = r"\partial" if is_partial else r"\nabla"
    if is_partial and not reader.selects:
        raise reader.error(factor, r"give a subgradient a name, as in g \in \partial f(x), or write the derivative out")
    if not names.models:
        raise reader.error(factor, r"say what f is, as in 'f is differentiable', or use the key function")
    applied = len(items) > 1 and starts_with_letter(items[0]) and is_call_bracket(items[1])
    is_second = text_of(factor) == "nabla^2"
    spelt = Spelling(items[0]) if applied and (len(factor.children) == 1 or is_second) else None
    member = None if spelt is None or spelt.rest else member_of(reader, spelt, "function")
    if (
        spelt is None
        or spelt.rest
        or (member is None and (is_partial or is_second or spelt.name not in names.functions))
    ):
        raise reader.error(factor, rf"write {sign} {next(iter(names.models))}(x)")
    del items[0]
    point, scripts = _argument(reader, factor, items)
    if member is not None and not is_partial and "nonsmooth" in names.models[member.name].flags:
        raise reader.error(factor, r"it may have no gradient: name a subgradient, as in g \in \partial f(x)")
    if member is not None and is_second:
        model = names.models[member.name]
        if model.on_numbers:
            raise reader.error(factor, "only a function of vectors has a Hessian")
        model.flags["twice_differentiable"], model.on_numbers = None, False
        return reader.scripted(reader.placed(call(member, "hessian", point), factor), scripts)
    if member is not None:
        return reader.scripted(
            reader.placed(call(member, "subgradient" if is_partial else "grad", point), factor), scripts
        )
    parameters, body = names.functions[spelt.name]
    if len(parameters) != 1 or (slope := _gradient_of(body, named(parameters[0]))) is None:
        raise reader.error(factor, f"the gradient of {spelt.name} is not known: write it out")
    return reader.scripted(reader.placed(slope.substitute({parameters[0]: point}), factor), scripts)


def _gradient_of(term: Term, u: Term) -> Term | None:
    """Of a combination of functions and squared distances."""
    args, own = term.args, [n for n, arg in enumerate(term.args) if u.name in arg.free]
    if term.op == "call" and term.name == "value" and args[1] is u and own == [1]:
        return call(args[0], "grad", u)
    if term.op == "pow" and args[0].op == "bars" and args[1] is TWO:
        inside = args[0].args[0]
        is_shifted = inside.op == "add" and [a for a in inside.args if u.name in a.free] == [u]
        return mul(TWO, inside) if inside is u or is_shifted else None
    is_linear = {"add": own, "neg": [0], "div": [0], "sum": [2], "mul": own[:1], "times": own[:1]}.get(term.op) == own
    slopes = [slope for n in own if is_linear and (slope := _gradient_of(args[n], u)) is not None]
    if not own or len(slopes) < len(own):
        return None
    if term.op == "add":
        return slopes[0] if len(slopes) == 1 else op("add", *slopes)
    return term.with_args((*args[: own[0]], slopes[0], *args[own[0] + 1 :]))


def mean(reader: Reader, factor: Node, items: list[Any]) -> Term:
    """It takes the brackets that follow it, or else all of the product that does."""
    if len(factor.children) > 1 or not items or items[0].type != "factor":
        raise reader.error(factor, r"write \mathbb{E}[…]: a conditional mean can only say what a random step is")
    first, *scripts = items[0].children
    if first.type != "bracket" or first.children[0].value not in ("(", "[", "set"):
        return op("mean", mul(*reader.adjacent(items)))
    if scripts:
        raise reader.error(scripts[0], r"this is ambiguous: write \mathbb{E}[X^2] or (\mathbb{E}[X])^2")
    if any(token.value == "given" for token in first.children[1].children[1::2]):
        raise reader.error(factor, "a conditional mean can only be a hypothesis that says what a random step is")
    del items[0]
    return op("mean", reader.expression(first.children[1]))


def is_argmin(side: Node) -> bool:
    first = next(side.tokens())
    return (first.type, first.value) == ("FUNC", "argmin")


def argmin(reader: Reader, side: Node) -> Term:
    """All that follows it is its objective. Its variable gets a name that nothing else has, until sorts are known."""
    first, *later = side.children
    (token, *scripts), factors = first.children[0].children, first.children[1:]
    if [s.type for s in scripts] != ["script"] or scripts[0].children[0].type != "SUB" or not (factors or later):
        raise reader.error(token, _DOMAINS + ", and then what is minimised")
    names, below = reader.names, scripts[0].children[1].children[1]
    chain = below.only("chain")
    sides = chain.children[::2] if chain else [below]
    variable = reader.expression(sides[len(sides) == 3])
    if variable.op != "sym" or len(sides) > 3:
        raise reader.error(below, _DOMAINS)
    hidden = names.hide(variable.name)
    domain = _domain(reader, chain, variable, hidden) if len(sides) > 1 and chain else op("anywhere")
    if factors and factors[0].type == "OP":
        raise reader.error(factors[0], "this was not expected here")
    summands = (
        [Node("term", factors), *later] if factors else [Node("term", [later[0], *later[1].children]), *later[2:]]
    )
    body = reader.selecting(False).expression(Node("sum", summands)).substitute({variable.name: named(hidden)})
    if hidden not in body.free:
        raise reader.error(below, "what is minimised does not depend on this variable")
    return reader.placed(Term("argmin", (domain, body), hidden), token)


def is_a_space(side: Node) -> bool:
    """ℝ or ℝ^d, and no orthant."""
    if (factor := side.only("factor")) is None:
        return False
    token, *scripts = factor.children
    is_plain = [s.type == "script" and s.children[0].type == "SUP" for s in scripts] in ([], [True])
    return token.type == "WORD" and token.value == "R" and is_plain and "*" not in text_of(factor)


def _domain(reader: Reader, chain: Node, variable: Term, hidden: str) -> Term:
    names, is_in = reader.names, chain.children[1].value == "in"
    if is_in and (region := set_of(reader, chain.children[2])) is not None:
        names.vectors.add(hidden)
        return region
    if is_in and is_a_space(chain.children[2]):
        reader.declare(named(hidden), chain.children[2])
        return op("anywhere")
    names.reals.add(hidden)
    ends = {"le": list[Term](), "ge": list[Term]()}
    for bound in conjuncts(reader.condition(Node("list", [Node("clause", [chain])]))):
        low, high = upward(bound).args if bound.op in ("le", "ge") else (ZERO, ZERO)
        if variable not in (low, high):
            raise reader.error(chain, _DOMAINS)
        ends["ge" if high is variable else "le"].append(low if high is variable else high)
    if len(ends["ge"]) != 1 or len(ends["le"]) > 1:
        raise reader.error(chain, _DOMAINS)
    return op("interval", *ends["ge"], *ends["le"])


def membership(reader: Reader, value: Term, where: Node) -> Term | None:
    """That a point minimises something, or that a vector is a sum of subgradients or of a map's values."""
    if is_argmin(where):
        found = argmin(reader, where)
        return minimizes(value, found.args[0], found.name, found.args[1])
    return op("eq", value, reader.selecting(True).expression(where)) if has_a_selection(reader, where) else None


def has_a_selection(reader: Reader, side: Node) -> bool:
    maps = {name for name, model in reader.names.models.items() if model.kind == "map"}
    heads = (factor for term in side.children[::2] for factor in term.children if factor.type == "factor")
    return any(
        Spelling(head).name in maps if starts_with_letter(head) else getattr(head.children[0], "value", "") == "partial"
        for head in heads
    )
