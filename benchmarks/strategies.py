"""What each strategy of the prover wins, and what it costs.

    python benchmarks/strategies.py [CORPUS.jsonl...] [--every 1] [--timeout 10]

A win is a decided claim whose certificate has a step that the strategy found. The cost is the work
that the strategy spent itself, its subgoals' searches aside: in looking at goals, in attempts that
failed, and in those that succeeded. Each is a mean share of a decided claim's work. The figures
count work, so they are the same in every run.
"""

import argparse
import math
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

from score import CLAIM_FILES, read_rows

from boundkit import parse
from boundkit.kernel.work import budget, work_done, work_limit
from boundkit.prover import schedule, search
from boundkit.prover.engine import Commit

PHASES = ("looking", "failing", "succeeding")


def name_of(strategy):
    return f"{strategy.__module__.rpartition('.')[2]}.{strategy.__name__}"


class Account:
    """The strategies of one search, each wrapped so that its work and its goals are noted."""

    def __init__(self):
        self.attempts, self.work, self.proved = Counter(), Counter(), defaultdict(list)
        self.booked = 0  # the work that has been put down to some strategy

    def strategies(self, goal):
        return [partial(self.options, strategy) for strategy in schedule.strategies(goal)]

    def book(self, name, action, phase):
        start, booked, result = work_done(), self.booked, None
        try:
            return (result := action())
        finally:
            own = work_done() - start - (self.booked - booked)
            self.work[name, phase(result)] += own
            self.booked += own

    def options(self, strategy, prover, goal):
        name, options = name_of(strategy), strategy(prover, goal)
        while option := self.book(name, partial(next, options, None), lambda _: "looking"):
            if isinstance(option, Commit):
                yield Commit(partial(self.attempt, name, option.attempt, goal))
            else:
                yield partial(self.attempt, name, option, goal)

    def attempt(self, name, attempt, goal):
        self.attempts[name] += 1
        if proved := self.book(name, attempt, lambda done: "succeeding" if done else "failing"):
            self.proved[name].append(goal)
        return proved

    def winners(self, answer):
        used, known = {goal for goal, _ in answer.theorem.steps}, answer.search.prover.known
        return [
            name
            for name, goals in self.proved.items()
            if any(used.intersection(known.reasons(goal) or ()) for goal in goals)
        ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path, default=CLAIM_FILES)
    parser.add_argument("--every", type=int, default=1, help="take one claim in so many")
    parser.add_argument("--timeout", type=float, default=10, help="sets the budget of a claim")
    options = parser.parse_args()
    attempts, shares, wins, decided = Counter(), Counter(), defaultdict(list), 0
    for row in read_rows(options.files)[:: options.every]:
        account, claim = Account(), parse(row["claim"])
        with work_limit(math.inf):
            answer = search.settle(claim, budget(options.timeout), schedule=account.strategies)
            if answer.theorem:
                decided += 1
                attempts += account.attempts
                shares.update({key: work / work_done() for key, work in account.work.items()})
                for name in account.winners(answer):
                    wins[name].append(row["id"])
    print(f"| strategy | wins | attempts | {' | '.join(PHASES)} | first win |\n{'| --- ' * 7}|")
    for name in sorted(attempts, key=lambda name: (-len(wins[name]), name)):
        costs = " | ".join(f"{shares[name, phase] / decided:.2%}" for phase in PHASES)
        first = wins[name][0] if wins[name] else ""
        print(f"| {name} | {len(wins[name])} | {attempts[name]} | {costs} | {first} |")
    print(f"\n{decided} claims were decided.")


if __name__ == "__main__":
    main()
