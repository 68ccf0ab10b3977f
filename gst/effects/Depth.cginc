// SPDX-License-Identifier: LGPL-2.1-or-later

// What the values of a depth texture mean. An effect that includes this has
// the properties depth-near, depth-far and depth-invert.

#ifndef POSTFX_DEPTH_INCLUDED
#define POSTFX_DEPTH_INCLUDED

float _DepthNear, _DepthFar, _DepthInvert;

// A texture with a range of its own is a sensor's, which writes 0 for a hole.
static const bool DepthIsMeasured = _DepthNear != 0 || _DepthFar != 1;

bool IsDepthHole (float value) { return value < 0.5 / 65535; }

// 0 is the nearest, and 1 the farthest.
float DecodeDepth (float value)
{
  float span = _DepthFar - _DepthNear;
  float depth = saturate ((value - _DepthNear) / (abs (span) < 1e-6 ? 1e-6 : span));

  return _DepthInvert ? 1 - depth : depth;
}

#endif
