# SPDX-License-Identifier: LGPL-2.1-or-later
"""The GL elements at 4K beside glshader, on whatever GPU is there."""
import json
import os
import subprocess
from typing import NamedTuple

from inputs import Frame, frame_file, with_files
from jobs import glshaders
from measure import DidNotRun, Setup

FRAME = Frame("RGBA", "3840x2160")
HEADLESS = {"GST_GL_PLATFORM": "egl", "GST_GL_WINDOW": "egl-device"}
# Nothing lets the plugin choose.
KINDS = ("", "compute", "fragment")


class Job(NamedTuple):
    ours: str
    peer: str = ""
    floor: float = 0
    goal: float = 0
    most_ms: float = float("inf")


class Timing(NamedTuple):
    frame_ms: float
    alone_ms: float
    first_ms: float
    renderer: str


GRAY = "glpostfxshader location=gray.shader"
GRADE = "glpostfxgrade contrast=1.2 saturation=1.2"
LUT = "glpostfxlut location=look.cube"
DOF = "glpostfxdof depth-texture=ramp.png"
JOBS = {
    "one": Job(GRAY, glshaders("gray"), 2, 20),
    "six": Job(" ! ".join([GRAY] * 6), glshaders("gray", *[""] * 6), 10, 100),
    "heavy": Job(f"{GRADE} ! {LUT} ! glpostfxbloom ! {DOF} ! glpostfxwater", most_ms=4),
    "grade": Job(GRADE),
    "lut": Job(LUT),
    "dof": Job(DOF),
    **{name: Job(f"glpostfx{name}") for name in
       "blur bloom motionblur vignette oldfilm noise nightvision lens water".split()},
}


def timing(setup: Setup, chain: str, kind: str = "") -> Timing:
    done = subprocess.run(
        [setup.timer.with_name("time-gl"), f"--seconds={setup.seconds}",
         f"{FRAME.caps},framerate=30/1", frame_file(FRAME), with_files(chain, FRAME.size)],
        env=HEADLESS | os.environ | {"POSTFX_GL_SHADERS": kind}, text=True, capture_output=True,
        check=False)
    if done.returncode != 0:
        raise DidNotRun(done.stderr.strip() or f"exit status {done.returncode}")
    return Timing(**json.loads(done.stdout))


def run_job(setup: Setup, job: Job) -> tuple[bool, str, str]:
    """Where there is a bound, each kind of shader is timed too."""
    kinds = KINDS if job != Job(job.ours) else KINDS[:1]
    ours, *forced = (timing(setup, job.ours, kind) for kind in kinds)
    holds = ours.frame_ms <= job.most_ms
    row = f"{ours.frame_ms:9.3f}{ours.alone_ms:9.3f}{ours.first_ms:9.0f}"
    row += "".join(f"{each.frame_ms:9.3f}" for each in forced)
    if job.peer:
        peer_ms = timing(setup, job.peer).frame_ms
        holds = peer_ms / ours.frame_ms >= job.floor
        row += f"{peer_ms:9.3f}{peer_ms / ours.frame_ms:7.1f}{job.floor:7}{job.goal:6}"
    return holds, row, ours.renderer


def run(setup: Setup) -> list[str]:
    missed, renderer = [], "no GPU"
    print("Milliseconds a frame: in a stream; waiting for each; for the first; in a stream, with "
          "each kind of shader.")
    print(f"{'job':12}{'ours':>9}{'alone':>9}{'first':>9}{'compute':>9}{'fragment':>9}"
          f"{'glshader':>9}{'ratio':>7}{'floor':>7}{'goal':>6}")
    for name, job in JOBS.items():
        try:
            holds, row, renderer = run_job(setup, job)
        except DidNotRun as why:
            holds, row = False, f"did not run: {why}"
        print(f"{name:12}{row}", flush=True)
        if not holds:
            missed.append(name)
    print(f"{FRAME.size} {FRAME.format} on {renderer}")
    return missed
