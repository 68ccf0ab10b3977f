// SPDX-License-Identifier: LGPL-2.1-or-later

// Scratches, specks and hairs. Positions are in frame heights. Every mark is
// drawn from the seed and the time, and none comes back.

#ifndef POSTFX_FILM_DAMAGE_INCLUDED
#define POSTFX_FILM_DAMAGE_INCLUDED

#include "Noise.cginc"

#define FILM_RATE 24
#define SCRATCH_SLOTS 10

float Draw (uint key, uint which) { return Unit (Hash (key, which)); }

// The share of a pixel that a line covers, `away` from its middle.
float Stroke (float away, float radius)
{
  return min (saturate ((radius - abs (away)) * _ScreenParams.y + 0.5),
      2 * radius * _ScreenParams.y);
}

// Each slot holds one scratch after another, light or dark. It depends on the
// column alone, and how it breaks up on the row alone: a pixel costs a product.
float Scratches (float2 p, float density)
{
  float lines = 0;

  for (int slot = 0; slot < SCRATCH_SLOTS; slot++) {
    uint slot_key = Hash (SeedKey (8), slot);
    float age = _Time.y / (0.3 + 0.23 * slot) + Unit (slot_key);
    uint key = Hash (slot_key, Whole (age));
    float x = Draw (key, 0) * _FrameAspect + 0.012 * Wander (key, _Time.y * 1.3) +
        0.001 * Wander (key + 1, _Time.y * 11);
    float depth = (0.3 + 0.7 * Draw (key, 1)) * (0.7 + 0.3 * Wander (key + 2, _Time.y * 14));
    float life = saturate (8 * min (frac (age), 1 - frac (age))) *
        saturate (16 * (density - Draw (key, 2)));

    lines += Stroke (p.x - x, 0.0005 + 0.0008 * Draw (key, 3)) * (depth * life) *
        (Draw (key, 4) < 0.4 ? 0.45 : -0.45);
  }

  uint frame = TickKey (9, FILM_RATE);
  return clamp (lines, -0.5, 0.5) *
      saturate (0.65 + 0.45 * Wander (frame, p.y * 3) + 0.2 * Wander (frame + 1, p.y * 70));
}

// The frame is cut into bands of rows, each with one mark or none. Most rows
// are then known to be clean, and skip the work.
struct Mark {
  uint key;
  bool present;
  float2 offset; // of the pixel from the mark's middle
};

Mark MarkInBand (float2 p, uint stream, float bands, float chance)
{
  uint frame = TickKey (stream, FILM_RATE);
  float band = p.y * bands + Unit (frame);
  Mark mark;

  mark.key = Hash (frame, (int) band);
  mark.present = Draw (mark.key, 0) < chance;
  mark.offset = float2 (p.x - Draw (mark.key, 1) * _FrameAspect, (frac (band) - 0.5) / bands);
  return mark;
}

// `reach` is above 0 in the rows that the mark touches.
float Speck (Mark mark, out float reach)
{
  float radius = 0.0014 + 0.0062 * pow (Draw (mark.key, 2), 4);
  float2 p = mark.offset;
  float along = p.y / radius + 64;

  p.x += p.y * (2 * Draw (mark.key, 3) - 1) + 0.4 * radius * Wander (mark.key + 1, along);
  p.x *= 1.1 + 0.5 * Wander (mark.key + 2, along * 1.3);
  reach = mark.present ? radius + 0.5 / _ScreenParams.y - abs (p.y) : 0;
  return mark.present ? Stroke (length (p), radius) * (0.5 + 0.45 * Draw (mark.key, 4)) : 0;
}

float Hair (Mark mark, out float reach)
{
  float half_length = 0.008 + 0.028 * Draw (mark.key, 2);
  float along = mark.offset.y / half_length;
  float lean = 3 * Draw (mark.key, 3) - 1.5, curl = 0.2 + 0.4 * Draw (mark.key, 4);
  float phase = 2.5 * along + UNITY_TWO_PI * Draw (mark.key, 5);
  float x = half_length * (lean * along + curl * sin (phase));
  float slope = lean + 2.5 * curl * cos (phase);

  reach = mark.present ? 1 - abs (along) : 0;
  return Stroke ((mark.offset.x - x) * rsqrt (1 + slope * slope), 0.0007) *
      (0.7 * saturate (5 * reach));
}

// Dirt on the print is black, and dirt that was on the negative is white.
float3 AddDust (float3 c, float2 p, float density)
{
  float gust = density * (1 + 0.8 * Wander (SeedKey (10), Tick (FILM_RATE) / 8));
  Mark speck = MarkInBand (p, 11, 56, 0.35 * gust), hair = MarkInBand (p, 12, 13, 0.05 * gust);
  float2 reach;
  float3 dusty = lerp (c, Draw (speck.key, 5) < 0.4, Speck (speck, reach.x));

  dusty *= 1 - Hair (hair, reach.y);
  return any (reach > 0) ? dusty : c;
}

#endif
