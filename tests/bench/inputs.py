# SPDX-License-Identifier: LGPL-2.1-or-later
"""The benchmark's frames and files, made in the current folder on first use."""
import itertools
import re
import shutil
import subprocess
from pathlib import Path
from typing import Callable, NamedTuple

SHADERS = Path(__file__).resolve().parent / "shaders"
PICTURE = Path("picture")
CLIP_FRAMES = 30
WAVES = "0.5 + 0.47 * sin (21 * uv.x) * cos (15 * uv.y)"
RGB_COLORIMETRY = {"bt709": "sRGB", "bt2100-pq": "1:1:14:7"}
FFMPEG_TAGS = {"bt709": "color_primaries=bt709:color_trc=bt709:colorspace=bt709",
               "bt2100-pq": "color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"}
PIX_FMT = {"I420": "yuv420p", "NV12": "nv12", "YUY2": "yuyv422", "BGRx": "bgr0",
           "RGBA": "rgba", "I420_10LE": "yuv420p10le"}


class Frame(NamedTuple):
    format: str
    size: str
    colorimetry: str = "bt709"

    @property
    def dimensions(self) -> tuple[int, int]:
        width, height = self.size.split("x")
        return int(width), int(height)

    @property
    def is_rgb(self) -> bool:
        return "R" in self.format and self.format != "GRAY8"

    @property
    def caps(self) -> str:
        width, height = self.dimensions
        caps = f"video/x-raw,format={self.format},width={width},height={height}"
        tags = RGB_COLORIMETRY[self.colorimetry] if self.is_rgb else self.colorimetry
        return f"{caps},colorimetry={tags}"


def ffmpeg(*arguments: str) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *arguments], check=True)


def draw(graph: str, path: Path) -> None:
    ffmpeg("-f", "lavfi", "-i", graph, "-frames:v", "1", "-f", "image2", "-c:v", "png", str(path))


def frame_file(frame: Frame) -> Path:
    """The picture's codes are the same under any transfer, so PQ needs no file of its own."""
    path = Path(f"{frame.format}-{frame.size}.raw")
    if not PICTURE.exists():
        draw("mandelbrot=s=1920x1080:start_scale=0.6:maxiter=200,gblur=1,noise=alls=6", PICTURE)
    if not path.exists():
        subprocess.run(
            ["gst-launch-1.0", "-q", "filesrc", f"location={PICTURE}", "!", "decodebin", "!",
             "videoconvertscale", "add-borders=false", "!", Frame(frame.format, frame.size).caps,
             "!", "filesink", f"location={path}"], check=True)
    return path


def shade(code: str, pixel_format: str, size: str, path: Path) -> None:
    """Draws without FFmpeg, which the machine that runs a sweep need not have."""
    width, height = size.split("x")
    subprocess.run(["gst-launch-1.0", "-q", "videotestsrc", "num-buffers=1", "!",
                    f"video/x-raw,format={pixel_format},width={width},height={height}", "!",
                    "postfxshader", f"code={code}", "!", "pngenc", "compression-level=1", "!",
                    "filesink", f"location={path}"], check=True)


def draw_texture(size: str, path: Path) -> None:
    """Smooth colours under an alpha that is nowhere 0 or 1, so nothing can be skipped."""
    shade(f"c = float4 (0.5 + 0.4 * sin (27 * uv.x + 12 * uv.y), uv, {WAVES})", "RGBA", size, path)


def draw_depth(size: str, path: Path) -> None:
    shade(f"c.rgb = {WAVES}", "GRAY8", size, path)


def film(frame: Frame, n_frames: int, path: Path) -> None:
    """A pan across the frame, as H.264."""
    ffmpeg("-f", "rawvideo", "-pix_fmt", PIX_FMT[frame.format], "-s", frame.size, "-r", "30",
           "-i", str(frame_file(frame)),
           "-vf", f"loop=-1:1,scroll=h=0.002,setparams={FFMPEG_TAGS[frame.colorimetry]}",
           "-frames:v", str(n_frames), "-preset", "ultrafast", str(path))


def draw_clip(size: str, path: Path) -> None:
    film(Frame("I420", size), CLIP_FRAMES, path)


def draw_ramp(size: str, path: Path) -> None:
    shade("c.rgb = 1 - uv.y", "RGB", size, path)


def write_cube(_size: str, path: Path) -> None:
    steps = [i / 32 for i in range(33)]
    rows = (f"{r ** 0.8 * (1 - 0.1 * b):.6f} {g * (0.9 + 0.1 * r):.6f} {0.1 + 0.8 * b * b:.6f}\n"
            for b, g, r in itertools.product(steps, repeat=3))
    path.write_text("LUT_3D_SIZE 33\n" + "".join(rows))


def write_long_shader(_size: str, path: Path) -> None:
    """Forty five-line functions, all of them used."""
    stages = range(40)
    functions = "".join(
        f"float3 stage{i} (float3 c, float2 uv) {{\n"
        f"  float y = dot (c, float3 (0.3, 0.5, 0.{i + 10}));\n"
        f"  float k = smoothstep (0.1, 0.9, y + 0.1 * sin (uv.x * {i + 1}));\n"
        f"  return lerp (c, y > 0.5 ? c.gbr : c * c, 0.05 * k);\n}}\n" for i in stages)
    calls = "".join(f"c.rgb = stage{i} (c.rgb, i.uv); " for i in stages)
    text = (SHADERS / "gray.shader").read_text()
    path.write_text(text.replace("float4 frag", functions + "float4 frag")
                    .replace("float y = dot (c.rgb", calls + "float y = dot (c.rgb"))


MAKERS: dict[str, Callable[[str, Path], None]] = {
    "texture.png": draw_texture,
    "depth.png": draw_depth,
    "clip.mp4": draw_clip,
    "ramp.png": draw_ramp,
    "look.cube": write_cube,
    "long.shader": write_long_shader,
}


def with_files(text: str, size: str) -> str:
    """Makes the files that a chain or a graph names, and gives it their real names."""
    def make(match: re.Match[str]) -> str:
        name, path = match[0], Path(f"{size}-{match[0]}")
        if name not in MAKERS:
            return name if Path(name).exists() else str(shutil.copyfile(SHADERS / name, name))
        if not path.exists():
            MAKERS[name](size, path)
        return str(path)

    return re.sub(r"\w+\.(png|mp4|cube|shader)\b", make, text)
