# SPDX-License-Identifier: LGPL-2.1-or-later
"""What is measured, and how fast it has to be."""
import resource
from typing import Callable, NamedTuple

from inputs import SHADERS, Frame
from measure import Chain, FFmpeg, Setup, Transcode, animated


class Race(NamedTuple):
    """The ratio is the fastest peer's time over ours."""
    format: str
    floor: float | None
    goal: float | None
    ours: Chain | Transcode
    peers: tuple[Chain | FFmpeg | Transcode, ...]
    colorimetry: str = "bt709"
    size: str | None = None


class Limit(NamedTuple):
    most: float
    unit: str
    measure: Callable[[Setup], float]


def stock(text: str) -> Chain:
    return Chain(text, "GStreamer", shared=False)


def converted(element: str) -> Chain:
    return stock(f"videoconvert ! {element} ! videoconvert ! "
                 "capsfilter caps=video/x-raw,format=I420")


def glshaders(name: str, *passes: str) -> str:
    head = ("#version 100\nprecision highp float; varying vec2 v_texcoord;\n"
            "uniform sampler2D tex; uniform float time, width, height;\n")
    body = (SHADERS / f"{name}.frag").read_text()
    return " ! ".join(f'glshader fragment="{head}{defines}\n{body}"' for defines in passes or [""])


def shader_race(name: str, floor: float, goal: float, *passes: str) -> Race:
    peer = Chain(f"glupload ! {glshaders(name, *passes)} ! gldownload ! "
                 "capsfilter caps=video/x-raw", "glshader on llvmpipe", shared=False)
    return Race("RGBA", floor, goal, Chain(f"postfxshader location={name}.shader"), (peer,))


def main_race(pixel_format: str, floor: float, *graphs: str) -> Race:
    near = stock("videobalance saturation=0.4 brightness=0.05 ! "
                 "gdkpixbufoverlay location=texture.png")
    peers: list[Chain | FFmpeg] = [FFmpeg(graph) for graph in graphs]
    if pixel_format != "I420_10LE":
        peers.append(near)
    return Race(pixel_format, floor, 10, Chain(MAIN), tuple(peers))


def effect_race(floor: float | None, goal: float | None, ours: str, *peers: Chain | FFmpeg) -> Race:
    return Race("I420", floor, goal, Chain(ours), peers)


def animation_race(name: str, one: str, other: str) -> Race:
    return effect_race(1 / 1.25, None, animated(MAIN, name, one, other),
                       Chain(f"{MAIN} {name}={one}", "itself, still"))


MAIN = "postfx luminosity-amount=0.6 add-color=0x1a0d00 blend-texture=texture.png"
TEXTURE = "postfx blend-texture=texture.png"
LOGO = f"{TEXTURE} blend-fit=contain blend-scale=0.2 blend-x=0.98 blend-y=0.02"
CLAMPED = "postfxgrade contrast=1.2 saturation=1.2"
UNCLAMPED = "postfxgrade contrast=0.9 saturation=0.9"
COLOUR = ("colorchannelmixer=.5794:.3522:.0684:0:.1794:.7522:.0684:0:.1794:.3522:.4684,"
          "lutrgb=r=val+.1*maxval:g=val+.05*maxval")
MAIN_I420 = f"format=rgb24,{COLOUR},format=yuv420p[a];[a][1]overlay"
BRIGHT = "lutrgb=" + ":".join(rf"{c}=max(val-200\,0)" for c in "rgb")

RACES = {
    "main-i420": main_race("I420", 5, f"[v]{MAIN_I420}"),
    "main-nv12": main_race("NV12", 5, f"[v]{MAIN_I420},format=nv12"),
    "main-yuy2": main_race(
        "YUY2", 5, f"[v]format=rgb24,{COLOUR}[a];[a][1]overlay=format=rgb,format=yuyv422"),
    "main-bgrx": main_race(
        "BGRx", 4, f"[v]format=gbrp,{COLOUR}[a];[a][1]overlay=format=gbrp,format=bgr0",
        f"[v]{COLOUR}[a];[a][1]overlay=format=rgb,format=bgr0"),
    "main-10bit": main_race(
        "I420_10LE", 4,
        f"[v]format=gbrp10,{COLOUR},format=yuv420p10[a];[a][1]overlay=format=yuv420p10"),
    "main-lutyuv": effect_race(None, 1, MAIN, FFmpeg(
        "[v]lutyuv=y=val+13:u=.4*val+70:v=.4*val+83[a];[a][1]overlay", "FFmpeg, no RGB clamp")),
    "luminosity": effect_race(
        0.8, 1.5, "postfx luminosity-amount=0.6 luminosity-weights=rec709",
        FFmpeg("[v]eq=saturation=0.4"), stock("videobalance saturation=0.4")),
    "texture": effect_race(1, 2, TEXTURE, FFmpeg("[v][1]overlay")),
    # In place, as a copy of the whole frame would be most of the logo's cost.
    "logo": Race("I420", 5, None, Chain(LOGO, shared=False),
                 (Chain(TEXTURE, "a full-frame texture, both in place", shared=False),)),
    "logo-shared": effect_race(None, None, LOGO, Chain(TEXTURE, "a full-frame texture")),
    "animate-luminosity": animation_race("luminosity-amount", "0.6", "0.2"),
    "animate-add": animation_race("add-color", "0x1a0d00", "0x604020"),
    "animate-multiply": animation_race("multiply-color", "0xf0e0d0", "0x8090a0"),
    "animate-blend": animation_race("blend-amount", "0.9", "0.2"),
    "threads": Race("I420", 1.7, None, Chain(MAIN, threads=2), (Chain(MAIN, "one thread"),),
                    size="3840x2160"),
    "portable": Race("I420", 1 / 4, None, Chain(MAIN, env=(("ORC_CODE", "emulate"),)),
                     (Chain(MAIN, "with ORC's JIT"),)),
    "shader": shader_race("gray", 6, 12),
    "shader-sobel": shader_race("sobel", 2, 5),
    "shader-blur": shader_race(
        "blur", 2, 5, "#define DIRECTION vec2 (1., 0.)", "#define DIRECTION vec2 (0., 1.)"),
    "shader-warp": shader_race("warp", 2, 5),
    "shader-hash": shader_race("hash", 2, 5),
    "stack": effect_race(6, 12, f"{CLAMPED} ! postfxvignette amount=0.5 ! {MAIN}",
                         FFmpeg(f"[v]eq=contrast=1.2:saturation=1.2,vignette,{MAIN_I420}")),
    "fusion-clamped": effect_race(1 / 0.7, None, " ! ".join([CLAMPED] * 5),
                                  Chain(" ! identity ! ".join([CLAMPED] * 5), "five, unfused")),
    "fusion-linear": effect_race(1 / 1.3, None, " ! ".join([UNCLAMPED] * 5),
                                 Chain(UNCLAMPED, "one of the five")),
    "lut": effect_race(2, 4, "postfxlut location=look.cube",
                       FFmpeg("[v]format=gbrpf32le,lut3d=look.cube,format=yuv420p")),
    "blur": effect_race(1, 2, "postfxblur radius=0.02", FFmpeg("[v]gblur=22")),
    "bloom": effect_race(2, 4, "postfxbloom", FFmpeg(
        f"[v]split[a][b];[b]scale=iw/4:ih/4,format=gbrp,{BRIGHT},gblur=5,scale=iw*4:ih*4[c];"
        "[a]format=gbrp[d];[d][c]blend=all_mode=addition,format=yuv420p")),
    "vignette": effect_race(4, 10, "postfxvignette amount=0.5", FFmpeg("[v]vignette")),
    "oldfilm": effect_race(2, 4, "postfxoldfilm", converted("agingtv")),
    "noise": effect_race(1, None, "postfxnoise", Chain("postfxoldfilm", "postfxoldfilm")),
    "nightvision": effect_race(1 / 2, None, "postfxnightvision",
                               Chain("postfxoldfilm", "postfxoldfilm")),
    "lens": effect_race(2, None, "postfxlens", FFmpeg(
        "[v]format=gbrp,lenscorrection=k1=-0.1:i=bilinear,rgbashift=rh=2:bh=-2,format=yuv420p")),
    "motionblur": effect_race(2, 4, "postfxmotionblur", FFmpeg("[v]tmix=3")),
    "dof": effect_race(3, 6, "postfxdof depth-texture=depth.png",
                       FFmpeg("[1]alphaextract,format=yuv420p[m];[v][m]varblur=max_r=16")),
    "tonemap": Race(
        "I420_10LE", 2, 4, Chain("postfxtonemap ! capsfilter caps=video/x-raw,format=I420"),
        (FFmpeg("[v]setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc:"
                "range=tv,zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=hable,"
                "zscale=t=bt709:m=bt709:r=tv,format=yuv420p"),), colorimetry="bt2100-pq"),
    "water": effect_race(1.5, 3, "postfxwater", converted("waterripple")),
    "apply": Race(
        "I420", None, 1,
        Transcode(("postfx", "apply", "-f", "clip.mp4", "result.mkv", MAIN), "postfx"),
        (Transcode(("ffmpeg", "-y", "-i", "clip.mp4", "-i", "texture.png", "-filter_complex",
                    f"[0]{MAIN_I420}", "-crf", "18", "result.mkv"), "FFmpeg, also with x264"),)),
}

FULL_HD = Frame("I420", "1920x1080")


def first_frame(setup: Setup) -> float:
    return min(Chain(MAIN).timing(setup._replace(seconds=0), FULL_HD).first_ms for _ in range(3))


def shader_load(setup: Setup) -> float:
    """From the file to a first small frame, so compiling counts and rendering hardly does."""
    chain, frame = Chain("postfxshader location=long.shader"), Frame("RGBA", "320x240")
    return min(chain.timing(setup._replace(seconds=0), frame).first_ms for _ in range(3))


def memory(setup: Setup) -> float:
    return Chain(MAIN).timing(setup, FULL_HD).peak_mb - Chain("identity").timing(
        setup, FULL_HD).peak_mb


def allocation(setup: Setup) -> float:
    """Told to map each block of 16 kB afresh, malloc shows large allocations as page faults."""
    chain = Chain(MAIN, env=(("MALLOC_MMAP_THRESHOLD_", "16384"),))
    return chain.timing(setup, FULL_HD).page_faults * resource.getpagesize() / 1024


LIMITS = {
    "first-frame": Limit(150, "ms", first_frame),
    "shader-load": Limit(100, "ms", shader_load),
    "memory": Limit(40, "MB more than identity", memory),
    "allocation": Limit(1, "kB of new pages a frame", allocation),
}
