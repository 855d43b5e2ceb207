"""How close the search comes to each true bound of the talk: the largest left side over right side.

Run `python benchmarks/tightness.py [GLOB] [--seed N]`. It exits with 1 if a claim does not pass, or if the
search stays below 0.99 on a bound that is known to be that tight.
"""

from __future__ import annotations

import argparse
import sys
from fnmatch import fnmatch

from verify import Budget, check, get_claim

TIGHT = 0.99
# The largest ratios from a separate search of 89 to 400 random instances each. None where it gave no figure.
KNOWN: dict[str, float | None] = {
    "close-inputs": 1,
    "tikhonov-stability": 1,
    "tikhonov-approximation": 1,
    "tikhonov-rate": 1,
    "penalty-limit": 1,
    "penalty-stability": 0.996,
    "penalty-convergence": None,
    "gd-stability": 1,
    "gd-approximation": 0.999,
    "gd-minimum-norm": 1,
    "gd-early-stopping": 0.992,
    "incremental-step-corrected": 1,
    "flow-ridge-risk": 1,
    "gd-ridge-risk": 1,
    "gd-ridge-distance": 1,
    "acceleration-stability": 0.82,
    "acceleration-approximation": 0.53,
    "acceleration-early-stopping": 0.998,
    "nesterov-approximation": 0.52,
    "dual-gd-is-mirror-descent": None,
    "dual-gd-error": 0.71,
    "primal-dual-gap": 0.67,
    "primal-dual-feasibility": 0.78,
    "min-norm-max-margin": 1,
    "logistic-margin": 0.995,
    "logistic-growth": 0.5,
    "logistic-direction": 0.05,
    "hinge-linear-rate": None,
    "learning-stability": 1,
    "learning-approximation": 0.95,
    "learning-risk": 0.998,
    "homogeneous-margin": 0.95,
    "homogeneous-path": 0.49,
    "two-layer-margin": 1,
    "two-layer-balance": None,
    "reparametrization": None,
    "reparametrization-sparsity": 0.37,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("glob", nargs="?", default="*", help="which claims, such as 'gd-*'")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    names = [name for name in KNOWN if fnmatch(name, options.glob)]
    if not names:
        parser.error(f"no true claim of the talk matches {options.glob!r}")
    print(f"{'claim':<30}{'verdict':<11}{'known':<8}found, for each part")
    all_good = True
    for name in names:
        result, known = check(get_claim(f"tour/{name}"), Budget(seed=options.seed)), KNOWN[name]
        searches = [part.get("search", {}) for part in result.get("parts", [result])]
        ratios = [search.get("tightest", {}).get("ratio", 0) for search in searches]
        short = max(ratios) < TIGHT <= (known or 0)
        all_good &= result["passed"] and not short
        found = " ".join(f"{ratio:.4f}" for ratio in ratios) + "  short" * short
        print(f"{name:<30}{result['verdict']:<11}{known or '-':<8}{found}", flush=True)
    return int(not all_good)


if __name__ == "__main__":
    sys.exit(main())
