"""Draws the four walks of an SIDH exchange as SVG. docs/study.md uses it."""

from collections.abc import Sequence

from isokex import Curve, Fp2, Step

Walk = Sequence[Step]
Place = tuple[float, float]

START: Place = (130, 225)
# A whole walk of each party moves this far across the page.
STRIDES: dict[str, Place] = {"Alice": (320, -150), "Bob": (320, 150)}
COLOURS = {"Alice": "#c2410c", "Bob": "#1d4ed8"}
# A j-invariant moves its curve within a square of this side.
SCATTER = 30


def draw(p: int, alice: tuple[Walk, Walk], bob: tuple[Walk, Walk]) -> str:
    """Takes each party's first and second walk.

    A curve's place follows from how much of either degree leads to it, and from its j-invariant.
    So the second walks end in one place only if they end on one curve.
    """
    shapes: list[str] = []
    corners: dict[Place, Curve] = {}
    for name, other, walks in [("Alice", "Bob", alice), ("Bob", "Alice", bob)]:
        stride, colour = STRIDES[name], COLOURS[name]
        for walk, origin in zip(walks, [START, _moved(START, STRIDES[other], 1)], strict=True):
            curves = [walk[0].domain, *(step.curve for step in walk)]
            places = [
                _scattered(_moved(origin, stride, taken / len(walk)), curve, p)
                for taken, curve in enumerate(curves)
            ]
            line = " ".join(f"{x:.1f},{y:.1f}" for x, y in places)
            shapes += [
                f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="0.7"'
                f' marker-mid="url(#{name})"/>',
                _caption(name, walk, _moved(origin, stride, 0.5)),
            ]
            corners |= {places[0]: curves[0], places[-1]: curves[-1]}
    names = ["start", "Alice's public curve", "Bob's public curve", "shared curve"]
    offsets = [(-68, -2), (0, -42), (0, 40), (100, -2)]
    for (place, curve), name, offset in zip(corners.items(), names, offsets, strict=True):
        shapes += [
            f'<circle cx="{place[0]:.1f}" cy="{place[1]:.1f}" r="6"/>',
            _text(_moved(place, offset, 1), "black", name, f"j = {_abridged(curve)}"),
        ]
    dots = (
        f'<marker id="{name}" overflow="visible"><circle r="2.2" fill="{colour}"/></marker>'
        for name, colour in COLOURS.items()
    )
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 950 450" width="950"'
            ' font-family="sans-serif" font-size="14" text-anchor="middle">',
            '<rect width="950" height="450" fill="white"/>',
            *dots,
            *shapes,
            "</svg>\n",
        ]
    )


def _moved(place: Place, stride: Place, share: float) -> Place:
    return place[0] + share * stride[0], place[1] + share * stride[1]


def _j_of(curve: Curve) -> Fp2:
    if not isinstance(curve.j_invariant, Fp2):
        raise ValueError("only SIDH's walks can be drawn")
    return curve.j_invariant


def _scattered(place: Place, curve: Curve, p: int) -> Place:
    real, imag = _j_of(curve)
    return _moved(place, (real / p - 0.5, imag / p - 0.5), SCATTER)


def _abridged(curve: Curve) -> str:
    real, imag = _j_of(curve)
    return f"{str(real)[:3]}… + {str(imag)[:3]}…i" if imag else str(real)


def _caption(name: str, walk: Walk, middle: Place) -> str:
    outwards = (-75 if middle[0] < 450 else 75, -45 if middle[1] < START[1] else 40)
    steps = f"{len(walk)} steps of degree {walk[-1].degree}"
    return _text(_moved(middle, outwards, 1), COLOURS[name], f"{name} →", steps)


def _text(place: Place, colour: str, title: str, detail: str) -> str:
    x, y = place
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" font-weight="bold">{title}</text>'
        f'<text x="{x:.0f}" y="{y + 17:.0f}" fill="{colour}">{detail}</text>'
    )
