# SPDX-License-Identifier: LGPL-2.1-or-later
"""Every element inside `postfx apply`, between a real decoder and encoder."""
import argparse
import itertools
import math
import os
import re
from pathlib import Path

import sweep
from inputs import film, with_files
from measure import DidNotRun, Setup, run_on

FORMATS = ["I420", "I420_10LE"]
# The encoder holds dozens of frames, and until it gives one back each is new memory.
PIXELS_IN_A_CLIP = 210_000_000
TRACING = {"GST_TRACERS": "latency(flags=element)", "GST_DEBUG": "GST_TRACER:7"}


def nanoseconds_in_apply(setup: Setup, case: sweep.Case) -> int:
    """Wall time, of the frame that the other threads disturbed least."""
    clip = Path(f"{'-'.join(case.frame)}.mp4")
    if not clip.exists():
        n_frames = PIXELS_IN_A_CLIP // math.prod(case.frame.dimensions)
        film(case.frame, min(max(n_frames, 8), 100), clip)
    effect = with_files(f"{case.chain.text} name=timed n-threads=1", case.size)
    said = run_on(setup, len(os.sched_getaffinity(0)), TRACING, "postfx", "apply", "--force",
                  "--codec=h264", "--quality=30", str(clip), "result.mkv", effect).stderr
    return min(map(int, re.findall(r"element=\(string\)timed, .*? time=\(guint64\)(\d+)", said)))


def run(setup: Setup, options: argparse.Namespace) -> list[str]:
    """Lists the cases, and returns those that did not run."""
    failures = []

    print(f"{'case':38}{'ns/px':>8}{'alone':>8}{'times':>7}")
    for size, pixel_format, element in itertools.product(
            options.sizes, options.formats or FORMATS, options.elements or sweep.all_elements()):
        case = sweep.Case(size, pixel_format, element, "shared", "still")
        width, height = case.frame.dimensions
        try:
            inside = nanoseconds_in_apply(setup, case) / (width * height)
            alone = 1e6 * case.chain.milliseconds(setup, case.frame) / (width * height)
            print(f"{element:18}{pixel_format:10}{size:10}{inside:8.3f}{alone:8.3f}"
                  f"{inside / alone:7.2f}", flush=True)
        except DidNotRun as why:
            failures.append(f"{element} {pixel_format} {size} ({why})")
    return failures
