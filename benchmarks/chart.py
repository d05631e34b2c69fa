"""Draws a chart for docs/performance.md from what core_benchmark prints.

Usage: python3 benchmarks/chart.py CPU_NAME < OUTPUT > CHART.svg
"""

import html
import re
import sys

OURS, THEIRS = "#2166ac", "#999"
X_WING_BARS = {
    "circl": ("CIRCL", THEIRS),
    "aws_lc": ("AWS-LC, called directly", THEIRS),
    "one_call": ("isokex, one call", OURS),
    "batch_avx2": ("isokex avx2, in Batches", OURS),
    "batch_avx512f": ("isokex avx512f, in Batches", OURS),
    "batch_avx512ifma": ("isokex avx512ifma, in Batches", OURS),
}
SIKE_BARS = {
    "microsoft": ("Microsoft", THEIRS),
    "adx": ("isokex adx", OURS),
    "single": ("isokex avx512ifma, one call", OURS),
    "avxsike_ll": ("AVXSIKE-LL, one call", THEIRS),
    "avx2": ("isokex avx2, 4 at once", OURS),
    "avx512f": ("isokex avx512f, 8 at once", OURS),
    "avxsike_ht": ("AVXSIKE-HT, 8 at once", THEIRS),
    "avx512ifma": ("isokex avx512ifma, 8 at once", OURS),
}
PANELS = {
    "X_WING": ("X-Wing", X_WING_BARS),
    "SIKE_P434": ("SIKE p434", SIKE_BARS),
    "SIKE_P751": ("SIKE p751", SIKE_BARS),
}
OPERATIONS = ("keygen", "encapsulate", "decapsulate")
LEFT, WIDTH, ROW = 225, 410, 22


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{html.escape(content)}</text>'


def rates_of(suite: str, micros: dict[str, float]) -> dict[str, float]:
    """Gives the exchanges a second of each bar whose three operations were timed."""
    rates: dict[str, float] = {}
    for key in PANELS[suite][1]:
        names = [f"{suite}/{operation}/{key}" for operation in OPERATIONS]
        if all(name in micros for name in names):
            rates[key] = 1e6 / sum(micros[name] for name in names)
    return rates


def panel(suite: str, rates: dict[str, float], top: int) -> list[str]:
    title, bars = PANELS[suite]
    shapes = [text(10, top, title, 'font-weight="bold"')]
    for row, (key, rate) in enumerate(sorted(rates.items(), key=lambda item: item[1])):
        label, colour = bars[key]
        y, length = top + 12 + row * ROW, WIDTH * rate / max(rates.values())
        shapes += [
            text(LEFT - 8, y + 13, label, 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="17" fill="{colour}"/>',
            text(LEFT + length + 6, y + 13, f"{rate:,.0f}"),
        ]
    return shapes


def main() -> None:
    [cpu] = sys.argv[1:]
    timings = re.findall(r"^(\S+) +([\d.]+) us$", sys.stdin.read(), re.MULTILINE)
    micros = {name: float(value) for name, value in timings}
    shapes = [text(10, 22, f"Keygen + encapsulate + decapsulate, per second on one core of {cpu}")]
    top = 52
    for suite in PANELS:
        if rates := rates_of(suite, micros):
            shapes += panel(suite, rates, top)
            top += ROW * (len(rates) + 2)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{top - ROW}"')
    print(' font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="#fff"/>')
    print(*shapes, "</svg>", sep="\n")


if __name__ == "__main__":
    main()
