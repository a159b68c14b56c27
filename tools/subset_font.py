"""Make the report's font from Latin Modern Math 1.959, as Debian's fonts-lmodern has it.

pip install fonttools brotli
python tools/subset_font.py /usr/share/texmf/fonts/opentype/public/lm-math/latinmodern-math.otf
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

NAME = "BoundkitMath"  # the licence asks that a derived font take another name
PRIMES = range(0x2032, 0x2038)
KEPT = (
    "20-7e,a0,ac,af,b0,b1,b7,d7,f7,131,237,2c6-2dc,300-30c,332,338,391-3f5,"  # text, accents, Greek
    "2016,2020,2021,2026,2032-2037,203e,20d7,2102-2138,"  # primes, letter-like signs
    "2190-2195,21a6,21aa,21c0,21d0-21d4,2200-22ff,2308-230b,239b-23b7,23dc-23df,"  # operators
    "25a0,25a1,25b3,2713,27c2,27e6-27e9,27f5-27fc,2a00-2a06,2a7d,2a7e,2aaf,2ab0,"
    "1d400-1d4cf,1d504-1d56b,1d6a4-1d755,1d7ce-1d7e1"  # bold, italic, script, fraktur, blackboard
)


def main(source: str) -> None:
    font = TTFont(source, recalcTimestamp=False)
    # Browsers do not choose a glyph's form for scripts, without which a prime is raised twice.
    names = set(font.getGlyphOrder())
    for table in font["cmap"].tables:
        for code in PRIMES:
            if (name := f"{table.cmap.get(code)}.st") in names:
                table.cmap[code] = name
    options = subset.Options(layout_features=[], hinting=False, desubroutinize=True)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(KEPT))
    subsetter.subset(font)
    for record in font["name"].names:
        if record.nameID in (1, 3, 4, 6):  # the family, identifier, full and PostScript names
            record.string = NAME
    font["CFF "].cff.fontNames = [NAME]
    font.flavor = "woff2"
    font.save(Path(__file__).parents[1] / "boundkit/ledger/reports/fonts/math.woff2")


if __name__ == "__main__":
    main(sys.argv[1])
