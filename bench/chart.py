#!/usr/bin/env python3
"""Draws the CPU times in the JSON of speed.py as an SVG bar chart."""

from __future__ import annotations

import argparse
import json
from html import escape
from pathlib import Path
from typing import Any

WIDTH, MARGIN = 760, 24
TOP, GROUP_HEIGHT, BAR_HEIGHT = 84, 68, 22
BAR_LEFT, LONGEST_BAR = 124, 320

# The chart has a ground of its own, so it is legible on a page whose theme is not the system's.
STYLE = """
text { font: 14px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 17px } .title, .strong { font-weight: 600 }
.quiet { font-size: 12px; fill: #59636e }
.ground { fill: #fff; stroke: #d1d9e0 } .clangd { fill: #8c959f } .refscope { fill: #0969da }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .quiet { fill: #9198a1 }
  .ground { fill: #0d1117; stroke: #3d444d } .clangd { fill: #6e7681 } .refscope { fill: #4493f8 }
}
"""

WHOLE_TREES = {"defconfig": "Linux", "llvm": "LLVM"}


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{style}">{escape(words)}</text>'


def bar(y: int, share: float, tool: str, label: str) -> list[str]:
    width = share * LONGEST_BAR
    shape = f'x="{BAR_LEFT}" y="{y}" width="{width:.1f}" height="{BAR_HEIGHT}" rx="3"'
    style = "strong" if tool == "refscope" else ""
    return [f'<rect {shape} class="{tool}"/>', text(BAR_LEFT + width + 8, y + 16, label, style)]


def group(y: int, name: str, figures: Any) -> list[str]:
    theirs, ours = figures["clangd"]["whole_cpu_seconds"], figures["first"]["cpu_seconds"]
    longest = max(theirs, ours)
    verdict = f"{longest / min(theirs, ours):.1f}× {'faster' if ours <= theirs else 'slower'}"
    timed, units = figures["clangd"]["timed_units"], figures["clangd"]["units"]
    scaled = f", scaled from {timed:,} units" if timed < units else ""
    peer = figures["clangd"]["program"].replace("-", " ")
    return [
        text(MARGIN, y + 19, WHOLE_TREES.get(name, name), "strong"),
        text(MARGIN, y + 37, f"{figures['first']['status']['units']:,} units", "quiet"),
        *bar(y, theirs / longest, "clangd", f"{peer}: {theirs:,.0f} s{scaled}"),
        *bar(y + BAR_HEIGHT + 4, ours / longest, "refscope", f"refscope: {ours:,.0f} s, {verdict}"),
    ]


def draw(slices: dict[str, Any]) -> str:
    title = "CPU time to index from cold"
    height = TOP + GROUP_HEIGHT * len(slices) + MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
        f' viewBox="0 0 {WIDTH} {height}" role="img">',
        f"<title>{title}</title><style>{STYLE}</style>",
        f'<rect x=".5" y=".5" width="{WIDTH - 1}" height="{height - 1}" rx="6" class="ground"/>',
        text(MARGIN, 38, title, "title"),
        text(MARGIN, 59, "Shorter is better. Each pair of bars has its own scale.", "quiet"),
    ]
    for number, (name, measured) in enumerate(slices.items()):
        parts += group(TOP + number * GROUP_HEIGHT, name, measured)
    machine = next(iter(slices.values()))["settings"]["first"]["machine"]
    parts += [text(MARGIN, height - 18, machine, "quiet"), "</svg>", ""]
    return "\n".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, help="the JSON to read")
    parser.add_argument("chart", type=Path, help="the SVG to write")
    parser.add_argument("slices", nargs="*", help="by default the whole trees, or else all")
    options = parser.parse_args()
    saved = json.loads(options.figures.read_bytes())["slices"]
    timed = [name for name in saved if "first" in saved[name] and "clangd" in saved[name]]
    names = options.slices or [name for name in WHOLE_TREES if name in timed] or timed
    if not names or not set(names) <= set(timed):
        parser.error(f"{options.figures} has both times for {', '.join(timed) or 'no slice'}")
    options.chart.write_text(draw({name: saved[name] for name in names}), encoding="utf-8")


if __name__ == "__main__":
    main()
