// SPDX-License-Identifier: LGPL-2.1-or-later

// Gaussians whose cost does not grow with their width: reduce the picture,
// filter it across and down, and enlarge it again.
//
// A `radius` is a fraction of the frame's height. A `size` is the zw of a
// target's _TexelSize, which is not whole where the last texel overhangs.

#ifndef POSTFX_FILTER_INCLUDED
#define POSTFX_FILTER_INCLUDED

#define ACROSS 0
#define DOWN 1

Texture2D _MainTex;
float4 _MainTex_TexelSize;
SamplerState sampler_point_clamp, sampler_linear_clamp;

float4 Point (Texture2D image, float2 uv) { return image.Sample (sampler_point_clamp, uv); }

// Bilinear; a box if the image is larger than the pass.
float4 Smooth (Texture2D image, float2 uv) { return image.Sample (sampler_linear_clamp, uv); }

// Max3 (), written so that most of the work is on the chroma of YUV.
float Brightest (float3 c) { return c.g + max (max (c.r - c.g, c.b - c.g), 0); }

// Wider than anything YUV decodes to. A known range lets the pass that enlarges
// the colour work in 16 bits.
float3 Bounded (float3 c) { return clamp (c, -1.2, 2.2); }

// The two differ in a field, and where pixels are not square.
float2 InTexels (float radius, float2 size) { return radius * size / float2 (_FrameAspect, 1); }

// ceil (), but at least 1, and a constant to the compiler: offsets made from it
// then share their work. Each new result is a new plan.
int Counted (float x)
{
  int n = 1;

  while (n < x - 1e-6)
    n++;
  return n;
}

// The power of two by which to reduce, so that `radius` is still `least` texels.
// Powers of two keep an animation to a few plans.
int Reduction (float radius, float least)
{
  float2 pixels = min (InTexels (radius, _MainTex_TexelSize.zw) / least,
      _MainTex_TexelSize.zw / 16);
  int scale = 1;

  while (2 * scale <= min (pixels.x, pixels.y))
    scale *= 2;
  return scale;
}

// The centre of one of the side x side pixels in the texel at `uv`.
float2 PixelInTexel (float2 uv, int index, int side)
{
  return uv + (float2 (index % side, index / side) - (side - 1) / 2.0) *
      _MainTex_TexelSize.xy;
}

// Between uv and texels from the top left, where targets start.
float2 ToTexels (float2 uv, float2 size) { return float2 (uv.x, 1 - uv.y) * size; }
float2 ToUv (float2 at, float2 size) { return float2 (at.x / size.x, 1 - at.y / size.y); }

// The centre of the pixel at `uv`. A field's rows lie a quarter off its texels.
float2 PixelOf (float2 uv)
{
  float2 at = ToTexels (uv, _MainTex_TexelSize.zw);

  if (_MainTex_TexelSize.w != _ScreenParams.y)
    at.y = floor (at.y) + 0.5;
  return at;
}

// The frame at one scale. A reduced Gaussian is drawn to a table of `extent`
// texels, with a margin of one, so that enlarging is exact up to the edge.
struct Level {
  int scale, margin;
  float2 size, extent;
};

Level LevelAt (int scale)
{
  float2 size = _MainTex_TexelSize.zw / scale;
  Level level = { scale, scale > 1, size, ceil (size) + 2 * (scale > 1) };
  return level;
}

float2 FromTable (Level level, float2 uv) { return ToTexels (uv, level.extent) - level.margin; }
float2 ToTable (Level level, float2 at) { return ToUv (at + level.margin, level.extent); }

struct Tap {
  float2 at;
  float weight;
};

// 1 3 3 1 each way, in texels of the finer image. With a box, fine stripes would
// turn into moire, and a moving point would move in steps.
#define N_HALVING_TAPS 16

Tap HalvingTap (int index)
{
  float2 away = float2 (index % 4, index / 4) - 1.5, weights = (2 - abs (away)) / 4;
  Tap tap = { away, weights.x * weights.y };
  return tap;
}

// A Gaussian along one axis, in which what is outside the frame has no weight.
// Reads there repeat the edge, so two more taps take that share away again; the
// others can then have the same weights everywhere, which is much faster.
struct Kernel {
  float2 at, step;
  int reach, n_taps;
  float size, variance, before, after, gain;
};

float Bell (Kernel kernel, int k)
{
  return saturate (exp (k * k / (-2 * kernel.variance)));
}

// `variance` and `reach` are in texels. The reach is rounded up to an even
// number, again for the sake of animation.
Kernel GaussianKernel (Level level, float2 at, int axis, float variance, float reach)
{
  Kernel kernel = { at, float2 (axis == ACROSS, axis == DOWN), 0, 0,
    level.size[axis], variance, 0, 0, 0 };
  float inside = 0;

  while (kernel.reach < min (reach, kernel.size))
    kernel.reach += 2;
  kernel.n_taps = 2 * kernel.reach + 3;
  for (int k = -kernel.reach; k <= kernel.reach; k++) {
    float before = saturate (0.5 - (at[axis] + k));
    float after = saturate (at[axis] + k + 0.5 - kernel.size);

    kernel.before += Bell (kernel, k) * before;
    kernel.after += Bell (kernel, k) * after;
    inside += Bell (kernel, k) * (1 - before - after);
  }
  kernel.gain = 1 / max (inside, 1e-3);
  return kernel;
}

// The caller multiplies the weighted sum by the kernel's gain.
Tap KernelTap (Kernel kernel, int index)
{
  float2 edge = kernel.at * (1 - kernel.step);
  int k = index - 2 - kernel.reach;
  Tap first = { edge + kernel.step * 0.5, -kernel.before };
  Tap last = { edge + kernel.step * (ceil (kernel.size) - 0.5), -kernel.after };
  Tap tap = { kernel.at + kernel.step * k, Bell (kernel, k) };

  if (index == 0)
    return first;
  if (index == 1)
    return last;
  return tap;
}

#endif
