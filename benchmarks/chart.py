"""Draws docs/performance.svg from what core_benchmark prints.

Usage: python3 benchmarks/chart.py < OUTPUT > docs/performance.svg
"""

import re
import sys

BARS = {
    "microsoft": ("Microsoft", "#999"),
    "adx": ("isokex adx", "#2166ac"),
    "single": ("isokex avx512ifma, one call", "#2166ac"),
    "avxsike_ll": ("AVXSIKE-LL, one call", "#999"),
    "avx2": ("isokex avx2, 4 at once", "#2166ac"),
    "avx512f": ("isokex avx512f, 8 at once", "#2166ac"),
    "avxsike_ht": ("AVXSIKE-HT, 8 at once", "#999"),
    "avx512ifma": ("isokex avx512ifma, 8 at once", "#2166ac"),
}
OPERATIONS = ("keygen", "encapsulate", "decapsulate")
LEFT, WIDTH, ROW = 210, 420, 22


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{content}</text>'


def panel(prime: str, micros: dict[str, float], top: int) -> list[str]:
    rates: dict[str, float] = {}
    for key in BARS:
        names = [f"SIKE_P{prime}/{operation}/{key}" for operation in OPERATIONS]
        if all(name in micros for name in names):
            rates[key] = 1e6 / sum(micros[name] for name in names)
    title = f"SIKE p{prime}: keygen + encapsulate + decapsulate, per second on one core"
    shapes = [text(10, top, title, 'font-weight="bold"')]
    for row, (key, rate) in enumerate(sorted(rates.items(), key=lambda item: item[1])):
        label, colour = BARS[key]
        y, length = top + 12 + row * ROW, WIDTH * rate / max(rates.values())
        shapes += [
            text(LEFT - 8, y + 13, label, 'text-anchor="end"'),
            f'<rect x="{LEFT}" y="{y}" width="{length:.0f}" height="17" fill="{colour}"/>',
            text(LEFT + length + 6, y + 13, f"{rate:.0f}"),
        ]
    return shapes


def main() -> None:
    timings = re.findall(r"^(\S+) +([\d.]+) us$", sys.stdin.read(), re.MULTILINE)
    micros = {name: float(value) for name, value in timings}
    height = ROW * (len(BARS) + 2)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="700" height="{2 * height + 10}"')
    print(' font-family="sans-serif" font-size="13"><rect width="100%" height="100%" fill="#fff"/>')
    print(*panel("434", micros, 24), *panel("751", micros, 24 + height), "</svg>", sep="\n")


if __name__ == "__main__":
    main()
