#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Time postfx beside its peers: the same frame, one core, one run.

The ratio is the fastest peer's time over ours. Our input buffers are not writable,
like FFmpeg's; GStreamer's own elements get writable ones. The exit status is 1 if a
job misses its floor or limit, or does not run.
"""
import argparse
import fnmatch
import os
import sys
import tempfile
from pathlib import Path
from typing import Callable

import gpu
import scaling
import sweep
import sweep_apply
from inputs import PICTURE, Frame
from jobs import LIMITS, RACES, Limit, Race
from measure import DidNotRun, Setup

SURVEYS: dict[str, Callable[[Setup, argparse.Namespace], list[str]]] = {
    "sweep": sweep.run,
    "sweep-apply": sweep_apply.run,
    "scaling": scaling.run,
    "gpu": lambda setup, _: gpu.run(setup),
}


def bound(value: float | None) -> str:
    return "-" if value is None else f"{value:.3g}"


def run_race(setup: Setup, race: Race, size: str) -> tuple[bool, str]:
    frame = Frame(race.format, race.size or size, race.colorimetry)
    ours = race.ours.milliseconds(setup, frame)
    peer, who = min((peer.milliseconds(setup, frame), peer.name) for peer in race.peers)
    ratio = peer / ours
    return ratio >= (race.floor or 0), (
        f"{ours:9.3f}{peer:9.3f}{ratio:7.2f}{bound(race.floor):>7}{bound(race.goal):>6}  {who}")


def run_limit(setup: Setup, limit: Limit) -> tuple[bool, str]:
    value = limit.measure(setup)
    return value <= limit.most, f"{value:9.1f} {limit.unit}; at most {limit.most}"


def run_jobs(setup: Setup, names: list[str], size: str) -> list[str]:
    missed = []
    print(f"{'job':19}{'ours ms':>9}{'peer ms':>9}{'ratio':>7}{'floor':>7}{'goal':>6}  peer")
    for name in names:
        try:
            holds, row = (run_race(setup, RACES[name], size) if name in RACES
                          else run_limit(setup, LIMITS[name]))
        except DidNotRun as why:
            holds, row = False, f"did not run: {why}"
        print(f"{name:19}{row}", flush=True)
        if not holds:
            missed.append(name)
    return missed


def main() -> int:
    jobs = [*RACES, *LIMITS]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("jobs", nargs="*", default=["*"], metavar="JOB",
                        help="; ".join(SURVEYS) + "; or names and patterns (all) of: "
                        + " ".join(jobs))
    parser.add_argument("--size", default="1920x1080", help="of the races' frames (%(default)s)")
    parser.add_argument("--picture", type=Path, help="an image to use as the frame")
    parser.add_argument("--seconds", type=float, help="for each timing (0.5; 0.1 in a sweep)")
    parser.add_argument("--ffmpeg", default="ffmpeg", help="the FFmpeg to race")
    parser.add_argument("--timer", type=Path, required=True, help=argparse.SUPPRESS)
    sweep.add_options(parser)
    options = parser.parse_args()

    survey = SURVEYS.get(" ".join(options.jobs))
    names = []
    for pattern in [] if survey else options.jobs:
        names += fnmatch.filter(jobs, pattern) or parser.error(f"no job is called {pattern}")
    if options.picture and not options.picture.is_file():
        parser.error(f"{options.picture} is not a file")
    seconds = 0.1 if survey in (sweep.run, sweep_apply.run) else 0.5
    setup = Setup(options.timer.resolve(), options.seconds or seconds, options.ffmpeg)

    with tempfile.TemporaryDirectory() as scratch:
        if options.picture:
            (scratch / PICTURE).symlink_to(options.picture.resolve())
        os.chdir(scratch)
        missed = survey(setup, options) if survey else run_jobs(setup, names, options.size)
    if missed:
        print("missed: " + ", ".join(missed))
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
