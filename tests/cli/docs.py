#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Run the manual's commands, with stand-ins for cameras, screens and other machines.

    docs.py POSTFX SOURCE_FOLDER

Each `sh` and `python` block of a page is one TAP case. A page's blocks share a folder.
"""
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

PAGES = ["README.md", "docs/cli.md", "docs/recipes.md"]
# The README also shows how to build and test, which is what is running now.
NOT_RUN = re.compile(r"^(\./dev|meson|sudo|git|cd|export) .*", re.M)
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.M | re.S)

STAND_INS = [
    (r"v4l2src ! image/jpeg", "videotestsrc num-buffers=5 ! jpegenc ! image/jpeg"),
    (r"v4l2src", "videotestsrc num-buffers=5"),
    (r"autovideosink", "fakesink"),
    (r"playbin ", "playbin video-sink=fakesink audio-sink=fakesink "),
    (r"postfx live( --output \S+)?", "live"),
    # Its local host. There, files stay where they are.
    (r"--sshlogin \S+", "--sshlogin : --will-cite"),
]
# It has to be still running when its time is up.
LIVE = "live() { xvfb-run -a -s -noreset timeout 2 postfx live --test \"$@\" || (($? == 124)); }\n"

VIDEO = "videotestsrc pattern=ball num-buffers={} ! video/x-raw,width=160,height=90,framerate=10/1"
INPUTS = [
    f"mp4mux name=mux ! filesink location=in.mp4 {VIDEO.format(30)},format=I420 ! x264enc ! "
    "queue ! mux. audiotestsrc num-buffers=129 ! audioconvert ! avenc_aac ! "
    "queue max-size-time=0 ! mux.",
    f"{VIDEO.format(3)},format=I420_10LE,colorimetry=bt2100-pq ! x265enc log-level=error ! "
    "h265parse ! mp4mux ! filesink location=hdr.mp4",
    f"{VIDEO.format(1)},format=RGBA ! pngenc ! filesink location=logo.png",
    f"{VIDEO.format(1)} ! jpegenc ! filesink location=photo.jpg",
]
COPIES = {"frame.png": "logo.png", "clips/a b.mp4": "in.mp4", "clips/c.mp4": "in.mp4"}

# What a block that names a file must have made of it: frames, and something from
# the log of their caps and times.
RESULTS = {
    "out.mp4": (30, "width=(int)160"),
    "marked.mp4": (30, "width=(int)160"),
    "sdr.mp4": (3, "colorimetry=(string)bt709"),
    "lake.mp4": (60, "framerate=(fraction)30/1"),
    "whole.mp4": (30, "pts: 0:00:02.900"),
    "edit.ogv": (60, "width=(int)1280"),
}


def run(command, folder):
    """Returns the output, or raises it."""
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, start_new_session=True) as process:
        try:
            output = process.communicate(timeout=120)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            output = "timed out"
    if process.returncode != 0 or re.search("WARNING|CRITICAL|warning:", output):
        raise RuntimeError(output)
    return output


def launch(description, folder):
    return run(["gst-launch-1.0", "-v", *description.split()], folder)


def make_inputs(folder):
    (folder / "clips").mkdir(parents=True)
    for description in INPUTS:
        launch(description, folder)
    for copy, original in COPIES.items():
        shutil.copyfile(folder / original, folder / copy)


def run_block(language, text, folder):
    for pattern, stand_in in STAND_INS:
        text = re.sub(pattern, stand_in, text)
    run(["bash", "-euo", "pipefail", "-c", LIVE + text] if language == "sh"
        else [find_python(), "-c", text], folder)

    for name, (frames, sign) in RESULTS.items():
        if re.search(rf"\b{name}", text):
            log = launch(f"filesrc location={name} ! decodebin ! video/x-raw ! "
                         "identity silent=false ! fakesink", folder)
            found = log.count("last-message = chain")
            if found != frames or sign not in log:
                raise RuntimeError(f"{name} has {found} frames; expected {frames}, with {sign}")


def find_python():
    """The system's bindings are for its own Python."""
    return shutil.which("python3", path=os.defpath) or sys.executable


def main():
    command, source = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    os.environ["PATH"] = f"{command.parent}:{os.environ['PATH']}"
    os.environ["GST_PLUGIN_FEATURE_RANK"] = "ximagesink:MAX,xvimagesink:NONE"
    count = failures = 0

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["PARALLEL_HOME"] = scratch
        make_inputs(Path(scratch, "inputs"))
        for page in filter(Path.exists, (source / name for name in PAGES)):
            folder = shutil.copytree(Path(scratch, "inputs"), Path(scratch, page.stem))
            for number, (language, text) in enumerate(BLOCK.findall(page.read_text()), 1):
                text = NOT_RUN.sub("", text).strip()
                if not text:
                    continue
                count += 1
                try:
                    run_block(language, text, folder)
                    print(f"ok {count} /docs/{page.stem}/{number}", flush=True)
                except RuntimeError as error:
                    failures += 1
                    print(f"not ok {count} /docs/{page.stem}/{number}", flush=True)
                    print(text, error, sep="\n", file=sys.stderr)
    print(f"1..{count}")
    return 1 if failures or not count else 0


if __name__ == "__main__":
    sys.exit(main())
