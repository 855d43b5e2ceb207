"""Make the matrices and vectors of a witness small: few coordinates, and small whole entries."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from flint import fmpq

from ..exact.arithmetic import Array
from ..exact.boxed import boxed
from ..exact.instances import Instances
from .ledger import Finding, Ledger
from .shrink_trials import failing_alike

_MOST_ENTRIES = 64


class ArrayShrinker:
    def __init__(
        self, ledger: Ledger, precisions: tuple, simpler: Callable[[fmpq], list[fmpq]], allowance: float
    ) -> None:
        self.ledger, self.precisions, self.simpler, self.until = ledger, precisions, simpler, ledger.work + allowance
        self.arrays = {name: v for name, v in ledger.statement.variables.items() if v.kind == "array"}

    def __call__(self, finding: Finding) -> Finding:
        if any(finding.instance[name].size > _MOST_ENTRIES for name in self.arrays):
            return finding
        while smaller := self._first(finding, self._without_a_coordinate(finding.instance)):
            finding = smaller
        for _ in range(2):
            for names in dict.fromkeys([tuple(self.arrays), *((name,) for name in self.arrays)]):
                finding = self._first(finding, self._rounded(finding.instance, names)) or finding
            for name in self.arrays:
                finding = self._by_entries(finding, name)
        return finding

    def _first(self, finding: Finding, batches: Iterator[Instances]) -> Finding | None:
        """The first instance that fails in the same way."""
        for batch in batches:
            if self.ledger.work > self.until:
                break
            if found := failing_alike(self.ledger, finding, batch, self.precisions):
                return found
        return None

    def _without_a_coordinate(self, instance: Instances) -> Iterator[Instances]:
        variables = self.ledger.statement.variables
        for dimension in (name for name, variable in variables.items() if variable.kind == "dimension"):
            users = [name for name, v in variables.items() if any(size.name == dimension for size in v.shape)]
            size = int(instance[dimension][0])
            for dropped in range(size) if size > 1 and set(users) <= set(self.arrays) else ():
                smaller = {**instance, dimension: boxed(fmpq(size - 1))}
                for name in users:
                    for axis in (n for n, size in enumerate(variables[name].shape) if size.name == dimension):
                        smaller[name] = np.delete(smaller[name], dropped, axis)
                yield smaller

    def _rounded(self, instance: Instances, names: tuple[str, ...]) -> Iterator[Instances]:
        """Scaled to a small whole largest entry, and rounded: each by its own factor, or all by one."""
        tops = {name: max(map(abs, instance[name].flat)) or fmpq(1) for name in names}
        for top in (1, 2, 3, 4, 6, 10):
            for units in (tops, dict.fromkeys(names, max(tops.values()))) if len(names) > 1 else (tops,):
                whole = {name: _nearest(instance[name] * (top / units[name])) for name in names}
                if _length(whole) < _length({name: instance[name] for name in names}):
                    yield instance | whole

    def _by_entries(self, finding: Finding, name: str) -> Finding:
        is_symmetric = "symmetric" in self.arrays[name].flags
        places = [p for p in np.ndindex(finding.instance[name].shape[:-1]) if not is_symmetric or p[0] <= p[1]]
        for place in sorted(places, key=lambda place: place[0] == place[-1]):
            if options := self.simpler(finding.instance[name][place][0])[:10]:
                batch = np.repeat(finding.instance[name], len(options), axis=-1)
                batch[place] = batch[place[::-1] if is_symmetric else place] = options
                finding = self._first(finding, iter([{**finding.instance, name: batch}])) or finding
        return finding


def _nearest(array: Array) -> Array:
    return np.frompyfunc(lambda x: fmpq((x + fmpq(1, 2)).floor()), 1, 1)(array)


def _length(arrays: Instances) -> int:
    return sum(x.p.bit_length() + 2 * x.q.bit_length() for array in arrays.values() for x in array.flat)
