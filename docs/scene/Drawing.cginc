// SPDX-License-Identifier: LGPL-2.1-or-later

// Noise and shapes for scene.shader. Lengths are in frame heights, and a shape
// is the distance to its edge, negative inside.

struct Canvas {
  float3 colour;
  float away;
};

float Hash (float2 cell)
{
  uint h = (uint) (int) cell.x * 0x9e3779b1u + (uint) (int) cell.y * 0x85ebca77u;

  h = (h ^ h >> 15) * 0x2c1b3c6du;
  h = (h ^ h >> 13) * 0x297a2d39u;
  return (h >> 8) / 16777216.0;
}

float Noise (float2 p)
{
  float2 cell = floor (p), t = smoothstep (0, 1, p - cell);

  return lerp (lerp (Hash (cell), Hash (cell + float2 (1, 0)), t.x),
      lerp (Hash (cell + float2 (0, 1)), Hash (cell + 1), t.x), t.y);
}

float Clouds (float2 p)
{
  float sum = 0;

  for (int k = 0; k < 4; k++)
    sum += Noise (p * pow (2.1, k) + 7.3 * k) * exp2 (-k);
  return sum / 1.875;
}

// A skyline of sharp peaks.
float Ridge (float x)
{
  float sum = 0;

  for (int k = 0; k < 7; k++) {
    float at = x * pow (2.07, k) + 3.1 * k, cell = floor (at);
    sum += lerp (Hash (float2 (cell, k)), Hash (float2 (cell + 1, k)), at - cell) * exp2 (-k);
  }
  return 0.1 + sum / 2;
}

float Glow (float away, float radius) { return 1 / (1 + away * away / (radius * radius)); }

float Box (float2 p, float2 reach)
{
  float2 outside = abs (p) - reach;
  return length (max (outside, 0)) + min (max (outside.x, outside.y), 0);
}

float Cover (float shape) { return saturate (0.5 - shape * _ScreenParams.y); }

float Stars (float2 p)
{
  float2 cell = floor (p * 22);
  float2 at = (cell + 0.1 + 0.8 * float2 (Hash (cell), Hash (cell + 40))) / 22;
  float size = Hash (cell + 80);

  return size * size * size * Cover (length (p - at) - 0.0013);
}

// Depth is not blended: an edge belongs to one side.
void Paint (inout Canvas canvas, float3 colour, float away, float shape)
{
  canvas.colour = lerp (canvas.colour, colour, Cover (shape));
  canvas.away = shape < 0 ? away : canvas.away;
}
