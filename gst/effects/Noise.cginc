// SPDX-License-Identifier: LGPL-2.1-or-later

// Random numbers from integer arithmetic, which is the same on any processor.

#ifndef POSTFX_NOISE_INCLUDED
#define POSTFX_NOISE_INCLUDED

// The finaliser of MurmurHash3, shifted so that 0 is not a fixed point.
uint Hash (uint x)
{
  x += 0x9e3779b9u;
  x = (x ^ x >> 16) * 0x85ebca6bu;
  x = (x ^ x >> 13) * 0xc2b2ae35u;
  return x ^ x >> 16;
}

uint Hash (uint key, uint x) { return Hash (Hash (key) + x); }
uint Hash (uint key, uint x, uint y) { return Hash (Hash (key, y) + x); }

// From 0 to just under 1.
float Unit (uint hash) { return (int) (hash >> 8) / 16777216.0; }

// The low 32 bits of floor (x), for a uniform x of any size or sign.
uint Whole (float x)
{
  return (uint) (int) (frac (floor (x) / 65536) * 65536) |
      (uint) (int) (frac (floor (x / 65536) / 65536) * 65536) << 16;
}

// A key that follows the element's seed. Each `stream` is independent.
uint SeedKey (uint stream) { return Hash (Whole (_Seed), stream); }

// Counts `rate` times a second. The margin keeps a timestamp that was rounded
// down, by up to a millisecond, in its own tick.
float Tick (float rate) { return floor ((_Time.y + 0.001) * rate); }

// Like SeedKey, but new on each tick.
uint TickKey (uint stream, float rate) { return Hash (SeedKey (stream), Whole (Tick (rate))); }

// Wanders smoothly between -1 and 1, turning about once per unit of a uniform t.
float Wander (uint key, float t)
{
  return 2 * lerp (Unit (Hash (key, Whole (t))), Unit (Hash (key, Whole (t + 1))),
      smoothstep (0, 1, frac (t))) - 1;
}

#endif
