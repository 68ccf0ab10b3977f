# SPDX-License-Identifier: LGPL-2.1-or-later
"""Ways to put a frame through an effect, and to time that."""
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from inputs import CLIP_FRAMES, PIX_FMT, Frame, frame_file, with_files

# Mesa's CPU renderer, headless and on the calling thread.
GL_ENV = {"LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "0",
          "GST_GL_PLATFORM": "egl", "GST_GL_WINDOW": "egl-device"}


class DidNotRun(Exception):
    """Carries the last thing that the program said."""


class Setup(NamedTuple):
    timer: Path
    seconds: float
    ffmpeg: str
    core: int | None = None  # for one thread; else the last


class Timing(NamedTuple):
    wall_ms: float
    cpu_ms: float
    first_ms: float
    page_faults: float
    peak_mb: float


def run_on(setup: Setup, n_cores: int, env: dict[str, str],
           *command: str) -> subprocess.CompletedProcess[str]:
    cores = sorted(os.sched_getaffinity(0))[-n_cores:] if setup.core is None else [setup.core]
    if len(cores) < n_cores:
        raise DidNotRun(f"needs {n_cores} cores")
    done = subprocess.run(["taskset", "-c", ",".join(map(str, cores)), *command], text=True,
                          capture_output=True, env=os.environ | GL_ENV | env, check=False)
    if done.returncode != 0:
        said = done.stderr.strip().splitlines()
        raise DidNotRun(said[-1] if said else f"exit status {done.returncode}")
    return done


@dataclass(frozen=True)
class Chain:
    """GStreamer elements. Ours get buffers that they may not write, as FFmpeg's filters do."""
    text: str
    name: str = "postfx"
    shared: bool = True
    threads: int = 1
    env: tuple[tuple[str, str], ...] = ()

    def timing(self, setup: Setup, frame: Frame) -> Timing:
        text = re.sub(r"(^|! )(postfx\w*)", rf"\1\2 n-threads={self.threads}", self.text)
        done = run_on(
            setup, self.threads, dict(self.env), str(setup.timer), f"--seconds={setup.seconds}",
            *["--shared"] * self.shared, f"{frame.caps},framerate=30/1", str(frame_file(frame)),
            with_files(text, frame.size))
        return Timing(**json.loads(done.stdout))

    def milliseconds(self, setup: Setup, frame: Frame) -> float:
        """Processor time, which other load disturbs least, unless threads share the work."""
        timing = self.timing(setup, frame)
        return timing.cpu_ms if self.threads == 1 else timing.wall_ms


@dataclass(frozen=True)
class FFmpeg:
    """A filter graph, in which [v] is the frame and [1] the texture."""
    graph: str
    name: str = "FFmpeg"

    def milliseconds(self, setup: Setup, frame: Frame) -> float:
        """Processor time: a long run less a short one, so that start-up cancels."""
        def total(frames: int) -> float:
            done = run_on(
                setup, 1, {}, setup.ffmpeg, "-nostats", "-benchmark",
                "-filter_complex_threads", "1",
                "-f", "rawvideo", "-pix_fmt", PIX_FMT[frame.format], "-s", frame.size, "-r", "30",
                "-i", str(frame_file(frame)), "-i", with_files("texture.png", frame.size),
                "-filter_complex", f"[0]loop={frames}:1[v];{with_files(self.graph, frame.size)}",
                "-frames:v", str(frames), "-f", "null", "-")
            return 1e3 * sum(map(float, re.findall(r"\b[us]time=([\d.]+)s", done.stderr)))

        short = total(3)
        frames = int(1400 * setup.seconds / max((total(13) - short) / 10, 0.3)) + 5
        return (total(3 + frames) - short) / frames


@dataclass(frozen=True)
class Transcode:
    """A whole command that decodes clip.mp4, filters it and encodes it to result.mkv."""
    words: tuple[str, ...]
    name: str

    def milliseconds(self, setup: Setup, frame: Frame) -> float:
        words = [setup.ffmpeg if word == "ffmpeg" else with_files(word, frame.size)
                 for word in self.words]
        before = os.times()
        run_on(setup, 1, {}, *words)
        after = os.times()
        return 1e3 * (after.children_user + after.children_system - before.children_user
                      - before.children_system) / CLIP_FRAMES


def animated(chain: str, name: str, one: str, other: str) -> str:
    """Swings a property of the last element to and fro, so that it changes on every frame."""
    points = ", ".join(f"{second}={other if second % 2 else one}" for second in range(70))
    return f'{chain} keyframes="{name}: {points}"'
