from boundkit.search.outcome import Outcome


def established(theorem, certificate):
    s = theorem.statement
    return Outcome(
        s.verdict,
        certificate,
        theorem.trusted,
        (),
        {n: str(v) for n, v in s.witness.items()},
        s.link,
        ("", "") if s.link is not None else (),
        s.subterm and str(s.subterm),
    )


def left_open(claim, prover, trouble, deadline):
    return Outcome("unknown", reason=trouble or "no strategy applies")
