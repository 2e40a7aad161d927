"""Print each measured figure beside its target. The exit status is 1 if one is missed."""

import sys

from benchmarks import (
    clustering,
    grading,
    joint,
    learned,
    lessons,
    neural,
    resolvers,
    rules,
    scoring,
)

modules = (clustering, grading, joint, learned, lessons, neural, resolvers, rules, scoring)
benchmarks = {each.__name__: each for module in modules for each in module.BENCHMARKS}
if unknown := set(sys.argv[1:]) - set(benchmarks):
    sys.exit(f"Unknown: {', '.join(sorted(unknown))}. Choose from: {', '.join(benchmarks)}.")
missed = False
for name in sys.argv[1:] or benchmarks:
    for finding in benchmarks[name]():
        what, measured, comparison, target, unit = finding
        verdict = "met" if finding.is_met else "MISSED"
        print(f"{what:48} {measured:8.2f} {unit:3} target {comparison} {target:<6g} {verdict}")
        missed |= not finding.is_met
sys.exit(missed)
