#!/usr/bin/env bash
# SPDX-License-Identifier: LGPL-2.1-or-later
#
# Writes docs/gallery.md and docs/images/ with the plugins that ./dev build made.
set -euo pipefail
shopt -s nullglob

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
GST_PLUGIN_PATH=$(cd "$root" && realpath "${POSTFX_BUILD:-build}")/gst
export GST_PLUGIN_PATH
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cp "$root"/docs/scene/* "$work"
cd "$work"
mkdir images

# launch PIPELINE: its words are split at spaces and line ends.
launch() {
  local words
  read -rd '' -a words <<<"$1" || true
  gst-launch-1.0 -q "${words[@]}" >&2
}

# draw FILE [PROPERTY]
draw() {
  launch "videotestsrc num-buffers=1 ! video/x-raw,format=RGB,width=1280,height=720 !
    postfxshader location=scene.shader ${2:-} ! pngenc ! filesink location=$1"
}

# jpeg NAME WIDTH HEIGHT: the end of a pipeline, which keeps the last frame.
jpeg() {
  echo "videoconvert ! video/x-raw,format=RGB ! videoscale method=lanczos add-borders=false !
    video/x-raw,width=$2,height=$3,pixel-aspect-ratio=1/1 ! videoconvert !
    video/x-raw,format=I420,colorimetry=1:4:7:1 ! jpegenc quality=85 !
    multifilesink location=images/$1.jpg"
}

# play FRAMES
play() {
  echo "filesrc location=scene.png ! pngdec ! videoconvert !
    video/x-raw,format=RGBx ! imagefreeze num-buffers=$1 ! video/x-raw,framerate=60/1"
}

cells=()
# show NAME EFFECTS [SOURCE [CAPTION]]
show() {
  local caption=${4:-}
  launch "${3:-$(play 1)} ! ${2:-identity} ! $(jpeg "$1" 640 360)"
  cells+=("![$1](images/$1.jpg)<br>$caption${2:+${caption:+ }\`$2\`}")
}

# table TITLE: of what has been shown since the last one.
table() {
  printf '\n## %s\n\n| | |\n|---|---|\n' "$1"
  printf '| %s | %s |\n' "${cells[@]}"
  cells=()
}

page() {
  local name file pan hdr
  pan="$(play 16) ! postfxshader code=c=tex2D(_MainTex,uv*0.9+float2(0.01+0.25*t,0.05))"
  hdr="$(play 1) ! videoconvert ! video/x-raw,format=Y444_10LE,colorimetry=bt2020-10 !
    postfxshader location=hdr.shader ! capssetter caps=video/x-raw,colorimetry=bt2100-pq"

  cat <<'END'
# Gallery

Every effect, look and water preset, on a scene that
[a shader](scene/scene.shader) draws. [effects.md](effects.md) lists the properties.
`./dev build && docs/scene/gallery.sh` makes this page and its pictures.
END

  show scene '' '' 'The scene'
  show depth '' "$(play 1) ! postfxshader location=scene.shader material::depth=true" \
    'Its depth map, depth.png'
  table 'The input'

  show luminosity 'postfx luminosity-amount=0.8 add-color=0x301800'
  show blend 'postfx blend-texture=depth.png blend-mode=screen blend-amount=0.35'
  show grade 'postfxgrade exposure=0.4 contrast=1.15 saturation=1.2'
  show lut 'postfxlut location=moonlight.cube'
  show hdr '' "$hdr ! capssetter caps=video/x-raw,colorimetry=bt709" \
    'A PQ signal, shown as it is'
  show tonemap postfxtonemap "$hdr" 'The same after'
  table Colour

  show bloom 'postfxbloom intensity=3'
  show blur postfxblur
  show dof 'postfxdof depth-texture=depth.png focus=0.2'
  show tilt-shift postfxdof
  show lens postfxlens
  show fisheye 'postfxlens distortion=0.8 aberration=0.02'
  show vignette postfxvignette
  show motionblur postfxmotionblur "$pan" 'A pan, with'
  table 'Lens and shutter'

  show oldfilm postfxoldfilm
  show nightvision postfxnightvision
  show noise postfxnoise
  show snow 'postfxnoise snow=0.25 size=0.004'
  table 'Film and noise'

  show water postfxwater
  show water-depth 'postfxwater depth-texture=depth.png'
  while read -r name; do
    show "water-$name" "postfxwater @preset=$name"
  done < <(sed -n 's/^\[\([a-z].*\)\]$/\1/p' "$root/gst/effects/presets/GstPostfxWater.prs")
  show water-flood 'postfxwater @preset=pool level=0'
  table Water

  for file in "$root"/gst/effects/looks/*.stack; do
    name=$(basename "$file" .stack)
    show "look-$name" "postfxstack look=$name"
  done
  table Looks
}

draw scene.png
draw depth.png material::depth=true
page >gallery.md

for file in "$root"/gst/effects/*.shader; do
  name=$(basename "$file" .shader)
  grep -qw "postfx${name#postfx}" gallery.md || {
    echo "gallery.sh: no picture shows $name.shader" >&2
    exit 1
  }
done

launch "compositor name=both background=white sink_1::xpos=1292 !
  video/x-raw,width=2572,height=720 ! $(jpeg hero 1800 504)
  $(play 1) ! both.sink_0
  $(play 1) ! postfxwater depth-texture=depth.png ! postfxbloom !
    postfxgrade contrast=1.1 saturation=1.15 ! postfxvignette amount=0.5 ! both.sink_1"

mkdir -p "$root/docs/images"
cp images/* "$root/docs/images"
cp gallery.md "$root/docs"
