# SPDX-License-Identifier: LGPL-2.1-or-later
"""Every element on every format and size, to find what costs more than its kind."""
import argparse
import functools
import itertools
import re
import subprocess
import sys
from typing import NamedTuple

from inputs import Frame, frame_file
from jobs import CLAMPED, MAIN
from measure import Chain, DidNotRun, Setup, animated

# Those that are neutral by default, or that have a second input.
SETTINGS = {
    "postfx": MAIN,
    "postfxgrade": CLAMPED,
    "postfxlut": "postfxlut location=look.cube",
    "postfxdof": "postfxdof depth-texture=depth.png",
    "postfxshader": "postfxshader location=warp.shader",
}
NOT_EFFECTS = {"postfxstack", "postfxtexture"}
AXES = {
    "sizes": ["320x240", "1920x1080", "7680x4320"],
    "buffers": ["shared", "writable"],
    "motion": ["still", "animated"],
}


class Case(NamedTuple):
    format: str
    size: str
    element: str
    buffers: str
    motion: str

    @property
    def frame(self) -> Frame:
        is_hdr = self.element == "postfxtonemap"
        return Frame(self.format, self.size, "bt2100-pq" if is_hdr else "bt709")

    @property
    def chain(self) -> Chain:
        text = SETTINGS.get(self.element, self.element)
        # The warp shader has no property, and moves by itself.
        if self.motion == "animated" and self.element != "postfxshader":
            name = "luminosity-amount" if self.element == "postfx" else "amount"
            text = animated(text, name, "0.9", "0.3")
        return Chain(text, shared=self.buffers == "shared")

    @property
    def baseline(self) -> "Case":
        """The nearest of the cases that the races tune."""
        if re.search("10|64", self.format):
            relative = "I420_10LE"
        elif self.frame.is_rgb or self.format == "AYUV":
            relative = "BGRx"
        elif self.format in ("YUY2", "UYVY", "YVYU", "Y42B", "Y444"):
            relative = "YUY2"
        else:
            relative = "I420"
        return Case(relative, "1920x1080", self.element, "shared", "still")


def inspect(*arguments: str) -> str:
    return subprocess.check_output(["gst-inspect-1.0", "--no-colors", *arguments], text=True)


def all_elements() -> list[str]:
    names = re.findall(r"^ +(postfx\w*): ", inspect("--plugin", "postfx"), re.M)
    return [name for name in names if name not in NOT_EFFECTS]


def all_formats() -> list[str]:
    formats = re.findall(r"format: \{(.*?)\}", inspect("postfxshader"))[0]
    return re.findall(r"\(string\)(\w+)", formats)


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the sweep; each option takes a list with commas")
    for name in ("elements", "formats", *AXES):
        group.add_argument(f"--{name}", type=lambda text: text.split(","), default=AXES.get(name),
                           metavar="LIST", help=",".join(AXES.get(name, ["all"])))


def run(setup: Setup, options: argparse.Namespace) -> list[str]:
    """Prints the cases, outliers first, and returns those that did not run."""
    @functools.cache
    def cost(case: Case) -> tuple[float, float]:
        timing = case.chain.timing(setup, case.frame)
        width, height = case.frame.dimensions
        return 1e6 * timing.cpu_ms / (width * height), timing.peak_mb

    cases = [Case(*values) for values in itertools.product(
        options.formats or all_formats(), options.sizes, options.elements or all_elements(),
        options.buffers, options.motion)]
    rows, failures = [], []
    for _, group in itertools.groupby(enumerate(cases), lambda item: item[1][:2]):
        for done, case in group:
            if sys.stderr.isatty():
                print(f"\r{done} of {len(cases)}\r", end="", file=sys.stderr)
            try:
                rows.append((cost(case)[0] / cost(case.baseline)[0], *cost(case), case))
            except DidNotRun as why:
                failures.append(f"{' '.join(case)} ({why})")
        # An 8K frame takes up to 265 MB.
        frame_file(case.frame).unlink()

    print(f"{'times':>6}{'ns/px':>8}{'peak MB':>9}  case; times is against 1080p, shared and "
          "still on the format in brackets")
    for times, nanoseconds, peak_mb, case in sorted(rows, reverse=True):
        print(f"{times:6.2f}{nanoseconds:8.3f}{peak_mb:9.0f}  {case.element:18}{case.format:10}"
              f"{case.size:10}{case.buffers:9}{case.motion:9}({case.baseline.format})")
    return failures
