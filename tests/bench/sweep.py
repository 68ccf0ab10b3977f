# SPDX-License-Identifier: LGPL-2.1-or-later
"""Every element on every format and size, to find what costs more than its kind."""
import argparse
import itertools
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Callable, NamedTuple

from inputs import Frame, frame_file, with_files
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
MOST_TIMES_RELATIVE = 3
N_WORST = 10


def relative_of(pixel_format: str) -> str:
    """The nearest of the formats that the races tune, by packing and then by depth."""
    if Frame(pixel_format, "").is_rgb or pixel_format.startswith("AYUV"):
        return "BGRx"
    if "10" in pixel_format:
        return "I420_10LE"
    return "YUY2" if pixel_format in ("YUY2", "UYVY", "YVYU", "Y42B", "Y444") else "I420"


class Case(NamedTuple):
    size: str
    format: str
    element: str
    buffers: str
    motion: str

    def __str__(self) -> str:
        return f"{self.element:18}{self.format:10}{self.size:10}{self.buffers:9}{self.motion:9}"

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


class Cost(NamedTuple):
    """Of one pixel. The bytes are beyond those that `identity` takes."""
    nanoseconds: float
    bytes: float


Costs = dict[Case, Cost]


def inspect(*arguments: str) -> str:
    return subprocess.check_output(["gst-inspect-1.0", "--no-colors", *arguments], text=True)


def all_elements() -> list[str]:
    names = re.findall(r"^ +(postfx\w*): ", inspect("--plugin", "postfx"), re.M)
    return [name for name in names if name not in NOT_EFFECTS]


def all_formats() -> list[str]:
    formats = re.findall(r"format: \{(.*?)\}", inspect("postfxshader"))[0]
    return re.findall(r"\(string\)(\w+)", formats)


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the sweep; a LIST has commas")
    for name in ("elements", "formats", *AXES):
        group.add_argument(f"--{name}", type=lambda text: text.split(","), default=AXES.get(name),
                           metavar="LIST", help=",".join(AXES.get(name, ["all"])))
    group.add_argument("--cores", type=int, default=1, metavar="N",
                       help="how many cases to time at once (%(default)s)")


def time_frame(setup: Setup, cases: list[Case], n_cores: int) -> tuple[Costs, list[str]]:
    """Times cases of one size and format, and names those that did not run."""
    frame = Frame(cases[0].format, cases[0].size)
    width, height = frame.dimensions
    idle_mb = Chain("identity").timing(setup._replace(seconds=0), frame).peak_mb
    costs, failures = {}, []
    cores: SimpleQueue[int] = SimpleQueue()

    def time(case: Case) -> None:
        core = cores.get()
        try:
            timing = case.chain.timing(setup._replace(core=core), case.frame)
            costs[case] = Cost(1e6 * timing.cpu_ms / (width * height),
                               2 ** 20 * (timing.peak_mb - idle_mb) / (width * height))
        except DidNotRun as why:
            failures.append(f"{' '.join(case)} ({why})")
        finally:
            cores.put(core)

    for core in sorted(os.sched_getaffinity(0))[-n_cores:]:
        cores.put(core)
    for case in cases:
        with_files(case.chain.text, case.size)
    with ThreadPoolExecutor(n_cores) as pool:
        list(pool.map(time, cases))
    # An 8K frame takes up to 265 MB.
    frame_file(frame).unlink()
    return costs, failures


def times_relative(costs: Costs, case: Case) -> float | None:
    relative = costs.get(case._replace(format=relative_of(case.format)))
    return relative and costs[case].nanoseconds / relative.nanoseconds


def print_worst(title: str, costs: Costs, other: Callable[[Case], Case], figure: str) -> None:
    ratios = [(getattr(cost, figure) / getattr(costs[other(case)], figure), case)
              for case, cost in costs.items()
              if other(case) != case and other(case) in costs and costs[other(case)].bytes > 0]
    print(f"\n{title}")
    for ratio, case in sorted(ratios, reverse=True)[:N_WORST]:
        print(f"{ratio:6.2f}  {case}")


def run(setup: Setup, options: argparse.Namespace) -> list[str]:
    """Lists the cases and then the worst. Returns those that are too dear or did not run."""
    wanted = options.formats or all_formats()
    formats = list(dict.fromkeys([*map(relative_of, wanted), *wanted]))
    elements = options.elements or all_elements()
    costs: Costs = {}
    missed = []

    print(f"{'case':56}{'ns/px':>8}{'bytes/px':>9}{'times':>7}  its nearest tuned relative")
    for size, pixel_format in itertools.product(options.sizes, formats):
        cases = [Case(size, pixel_format, *rest)
                 for rest in itertools.product(elements, options.buffers, options.motion)]
        found, failures = time_frame(setup, cases, options.cores)
        costs |= found
        missed += failures
        for case in filter(found.__contains__, cases):
            times = times_relative(costs, case) or 0
            print(f"{case}{found[case].nanoseconds:8.3f}{found[case].bytes:9.1f}{times:7.2f}  "
                  f"{relative_of(pixel_format)}", flush=True)
            if times > MOST_TIMES_RELATIVE:
                missed.append(" ".join(case))

    smaller = dict(zip(options.sizes[1:], options.sizes))

    def one_size_down(case: Case) -> Case:
        return case._replace(size=smaller.get(case.size, case.size))

    print_worst("Time, against the relative", costs,
                lambda case: case._replace(format=relative_of(case.format)), "nanoseconds")
    print_worst("Time for a pixel, against the size before", costs, one_size_down, "nanoseconds")
    print_worst("Memory for a pixel, against the size before", costs, one_size_down, "bytes")
    print_worst("Time, animated against still", costs,
                lambda case: case._replace(motion="still"), "nanoseconds")
    return missed
