"""plotext, drawing one layer at a time into a grid of code points.

Positions are in cells from the bottom left. Layers are drawn without colour and kept, so a frame redraws
only what moved, and no escape code is ever parsed.
"""

import sys
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tutor.stats.sample import Floats

Grid = NDArray[np.uint32]
BLANK = ord(" ")
BRAILLE = "braille"
DOTS_ACROSS, DOTS_UP = 2, 4

# Five sixths of plotext's import goes on its manual, its self-tests and pictures.
_UNUSED_MODULES: dict[str, Any] = {
    "plotext._doc.doc": SimpleNamespace(docs=None),
    "plotext._tests.run": SimpleNamespace(test=None),
    "PIL": None,
}


@cache
def _figure() -> Any:
    skipped = {name: stand_in for name, stand_in in _UNUSED_MODULES.items() if name not in sys.modules}
    sys.modules.update(skipped)
    try:
        import plotext
    finally:
        for name in skipped:
            del sys.modules[name]
    plotext.terminal.limit(False, False)
    plotext.figure.axes(False)
    for side in "xy":
        plotext.figure.ruler(side).ticks([])
        plotext.figure.ruler(side).alignment(lim="edge")
    return plotext.figure


def draw(
    size: tuple[int, int],
    marker: str | tuple[str, ...],
    x: Floats,
    y: Floats,
    joined: NDArray[np.bool_] | None = None,
) -> Grid:
    """Markers at these positions, top row first. `joined` says which have a stroke from the one before."""
    width, height = size
    finite = ~(np.isnan(x) | np.isnan(y))
    joins = np.zeros_like(finite) if joined is None else joined & np.roll(finite, 1)
    joins[:1] = False
    # plotext does not clip, and a far point aborts the process. Ours stop in a margin, which is cut off.
    x, y = np.clip(x[finite], -0.5, width + 0.5) + 1, np.clip(y[finite], -0.5, height + 0.5) + 1
    across, up = (DOTS_ACROSS, DOTS_UP) if marker == BRAILLE else (1, 1)
    dots = np.floor(np.stack((x * across, y * up))).astype(np.int32)
    if joined is None and isinstance(marker, str):
        # However many points there are, each dot is drawn once.
        taken = np.zeros(((width + 2) * across, (height + 2) * up), dtype=bool)
        taken[dots[0], dots[1]] = True
        dots = np.array(taken.nonzero(), dtype=np.int32)
    return _draw(width, height, marker, dots.tobytes(), np.flatnonzero(joins[finite]).tobytes())


@lru_cache(maxsize=32)
def _draw(width: int, height: int, marker: str | tuple[str, ...], dots: bytes, joins: bytes) -> Grid:
    if not dots:
        return np.full((height, width), BLANK, dtype=np.uint32)
    across, up = (DOTS_ACROSS, DOTS_UP) if marker == BRAILLE else (1, 1)
    x, y = (np.frombuffer(dots, dtype=np.int32).reshape(2, -1) + 0.5).tolist()
    figure = _figure()
    figure.clear.data()
    figure.plot_size(width + 2, height + 2)
    figure.ruler("x").lim(0, (width + 2) * across)
    figure.ruler("y").lim(0, (height + 2) * up)
    signal = figure.signal(x, y, marker=marker if isinstance(marker, str) else list(marker))
    for index in np.frombuffer(joins, dtype=np.intp).tolist():
        signal.line(index)
    # draw() would ask every point for its colour, which takes three times as long as drawing it.
    signal._get_unique_pixels = list
    figure.draw(signal)
    text = figure.build().string(colorless=True).replace("\n", "")
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4").reshape(height + 2, width + 2)[1:-1, 1:-1]
