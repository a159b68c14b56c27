"""Numbers whose unit stands in the text after them, as in "$d = 5$ km".

Those in one unit can be compared as they stand. Those in two units of one dimension cannot.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from boundkit.paper.blocks import Block, Formula, Words

# Of each dimension, the spellings of each unit.
_UNITS = {
    "length": "nm|nanometres?|nanometers? mm|millimetres?|millimeters? "
    "cm|centimetres?|centimeters? m|metres?|meters? km|kilometres?|kilometers? "
    "inch|inches ft|foot|feet yards? miles?",
    "time": "ns|nanoseconds? microseconds? ms|milliseconds? s|secs?|seconds? min|minutes? "
    "h|hrs?|hours? days? weeks? months? yr|years?",
    "mass": "mg|milligrams? g|grams? kg|kilograms? tonnes?|tons? lbs?|pounds?",
    "volume": "ml|mL|millilitres?|milliliters? litres?|liters? gallons?",
    "information": "bits? nats? bytes? kB|KB|kilobytes? MB|megabytes? GB|gigabytes?",
    "frequency": "Hz kHz MHz GHz",
    "energy": "J|joules? kJ eV keV MeV GeV kWh kcal|calories?",
    "power": "mW W|watts? kW MW dBm",
    "money": "cents? dollars? euros?",
}
_SPELLINGS = [
    (dimension, re.compile(unit)) for dimension, row in _UNITS.items() for unit in row.split()
]
_AFTER_A_NUMBER = re.compile(r"\s*(?:per )?([A-Za-z]+)(?:(?:/| per )([A-Za-z]+))?(?![-\w])")
_HAS_A_VALUE = re.compile(r"[<>=]|\\(?:[lg]eq?|approx)")


def in_mixed_units(document: Sequence[Block]) -> set[int]:
    """The `id` of each formula whose unit is not the paper's only one for its dimension."""
    found: dict[str, dict[re.Pattern[str], list[int]]] = {}
    for formula, after in itertools.pairwise(document):
        if isinstance(formula, Formula) and isinstance(after, Words):
            written = _AFTER_A_NUMBER.match(after.text)
            if written and _HAS_A_VALUE.search(formula.text):
                for word in filter(None, written.groups()):
                    for dimension, unit in _SPELLINGS:
                        if unit.fullmatch(word):
                            found.setdefault(dimension, {}).setdefault(unit, []).append(id(formula))
    mixed = (units for units in found.values() if len(units) > 1)
    return {formula for units in mixed for formulas in units.values() for formula in formulas}
