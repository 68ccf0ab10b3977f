# SPDX-License-Identifier: LGPL-2.1-or-later
"""How each element's speed grows with its threads."""
import argparse
import os
from dataclasses import replace

import sweep
from measure import Setup

SIZES = ["3840x2160", "7680x4320"]


def run(setup: Setup, options: argparse.Namespace) -> list[str]:
    """Prints the wall time on one thread, and how many times faster more threads are."""
    cores = len(os.sched_getaffinity(0))
    counts = [count for count in (2, 4, 8, 16, 32, 64) if count <= cores]
    sizes = SIZES if options.sizes == sweep.AXES["sizes"] else options.sizes

    print(f"{'element':19}{'size':10}{'1: ms':>8}" + "".join(f"{count:>7}" for count in counts))
    for size in sizes:
        for element in options.elements or sweep.all_elements():
            case = sweep.Case(size, "I420", element, "shared", "still")
            one, *more = (replace(case.chain, threads=count).timing(setup, case.frame).wall_ms
                          for count in (1, *counts))
            print(f"{element:19}{size:10}{one:8.2f}" + "".join(f"{one / ms:7.1f}" for ms in more),
                  flush=True)
    return []
