/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "render/color.h"

#include <math.h>

/* ITU-R BT.2100 and BT.2408. */
constexpr double WHITE_NITS = 203.0;
constexpr double PQ_NITS = 10000.0;
constexpr double PQ_M1 = 2610 / 16384.0;
constexpr double PQ_M2 = 2523 / 32.0;
constexpr double PQ_C1 = 3424 / 4096.0;
constexpr double PQ_C2 = 2413 / 128.0;
constexpr double PQ_C3 = 2392 / 128.0;
constexpr double HLG_NITS = 1000.0;
constexpr double HLG_GAMMA = 1.2;
constexpr double HLG_A = 0.17883277;
constexpr double HLG_B = 1 - 4 * HLG_A;
#define HLG_C (0.5 - HLG_A * log (4 * HLG_A))
constexpr double SDR_GAMMA = 2.4;

typedef struct {
  double zero, span;
} Quantisation;

static Quantisation
quantisation (const PfxLayout *layout, guint index)
{
  const PfxChannel *channel = &layout->channels[index];
  double unit = ldexp (1, channel->depth - 8);
  bool chroma = layout->model == PFX_MODEL_YUV && (index == 1 || index == 2);

  if (channel->size == 0 || channel->size == sizeof (float))
    return (Quantisation){ 0, 1 };
  if (!layout->limited_range || index == PFX_ALPHA)
    return (Quantisation){ chroma ? 128 * unit : 0, 256 * unit - 1 };
  return chroma ? (Quantisation){ 128 * unit, 224 * unit }
                : (Quantisation){ 16 * unit, 219 * unit };
}

double
pfx_code_span (const PfxLayout *layout)
{
  return quantisation (layout, 0).span;
}

static PfxNode *
dot (PfxGraph *graph, PfxNode *const values[3], const double weights[3])
{
  PfxNode *sum = pfx_float (graph, 0);

  for (guint i = 0; i < 3; i++)
    sum =
        pfx_op (graph, ADD, sum, pfx_affine (graph, values[i], weights[i], 0));
  return sum;
}

static void
transform (PfxGraph *graph, PfxNode *values[3], const double matrix[3][3])
{
  PfxNode *in[3] = { values[0], values[1], values[2] };

  for (guint i = 0; i < 3; i++)
    values[i] = dot (graph, in, matrix[i]);
}

void
pfx_color_decode (PfxGraph *graph, const PfxLayout *layout, PfxNode *values[4])
{
  double kr = layout->kr, kb = layout->kb, kg = 1 - kr - kb;

  for (guint i = 0; i < 4; i++) {
    Quantisation q = quantisation (layout, i);

    if (values[i])
      values[i] = pfx_affine (
          graph, pfx_affine (graph, values[i], 1, -q.zero), 1 / q.span, 0);
  }
  if (!layout->has_alpha)
    values[PFX_ALPHA] = pfx_float (graph, 1);
  if (layout->model == PFX_MODEL_GRAY)
    values[1] = values[2] = values[0];
  if (layout->model == PFX_MODEL_YUV)
    transform (graph, values,
        (const double[3][3]){ { 1, 0, 2 * (1 - kr) },
            { 1, -2 * (1 - kb) * kb / kg, -2 * (1 - kr) * kr / kg },
            { 1, 2 * (1 - kb), 0 } });
}

void
pfx_color_encode (PfxGraph *graph, const PfxLayout *layout, PfxNode *values[4])
{
  double kr = layout->kr, kb = layout->kb;
  double gains[4] = { 1, 1, 1, 1 }, span = pfx_code_span (layout);

  if (layout->model != PFX_MODEL_RGB) {
    /* In codes already, since it is the one that every pixel stores. */
    PfxNode *luma = dot (graph, values,
        (double[]){ span * kr, span * (1 - kr - kb), span * kb });
    PfxNode *red = values[0], *level = pfx_affine (graph, luma, 1 / span, 0);

    values[0] = luma;
    values[1] = pfx_op (graph, SUB, values[2], level);
    values[2] = pfx_op (graph, SUB, red, level);
    gains[0] = 1 / span;
    gains[1] = 0.5 / (1 - kb);
    gains[2] = 0.5 / (1 - kr);
  }
  for (guint i = 0; i < 4; i++) {
    Quantisation q = quantisation (layout, i);
    values[i] = pfx_affine (graph, values[i], q.span * gains[i], q.zero);
  }
}

static PfxNode *
power (PfxGraph *graph, PfxNode *base, double exponent)
{
  return pfx_op (graph, POW,
      pfx_op (graph, MAX, base, pfx_float (graph, 1e-12)),
      pfx_float (graph, exponent));
}

/* HLG's system gamma acts on luminance. */
static void
raise_luminance (PfxGraph *graph, PfxNode *rgb[3], double gamma)
{
  PfxNode *gain = power (graph,
      dot (graph, rgb, (const double[]){ 0.2627, 0.6780, 0.0593 }), gamma - 1);

  for (guint i = 0; i < 3; i++)
    rgb[i] = pfx_op (graph, MUL, rgb[i], gain);
}

static PfxNode *
to_light (PfxGraph *graph, PfxTransfer transfer, PfxNode *signal)
{
  if (transfer == PFX_TRANSFER_SDR)
    return power (graph, signal, SDR_GAMMA);
  if (transfer == PFX_TRANSFER_HLG)
    return pfx_op (graph, SELECT,
        pfx_op (graph, LE, signal, pfx_float (graph, 0.5)),
        pfx_affine (graph, pfx_op (graph, SQUARE, signal), 1 / 3.0, 0),
        pfx_affine (graph,
            pfx_op (graph, EXP2,
                pfx_affine (graph, signal, 1 / (HLG_A * G_LN2),
                    -HLG_C / (HLG_A * G_LN2))),
            1 / 12.0, HLG_B / 12));

  PfxNode *p = power (graph, signal, 1 / PQ_M2);
  return power (graph,
      pfx_op (graph, DIV, pfx_affine (graph, p, 1, -PQ_C1),
          pfx_affine (graph, p, -PQ_C3, PQ_C2)),
      1 / PQ_M1);
}

static PfxNode *
to_signal (PfxGraph *graph, PfxTransfer transfer, PfxNode *light)
{
  if (transfer == PFX_TRANSFER_SDR)
    return power (graph, light, 1 / SDR_GAMMA);
  if (transfer == PFX_TRANSFER_HLG)
    return pfx_op (graph, SELECT,
        pfx_op (graph, LE, light, pfx_float (graph, 1 / 12.0)),
        power (graph, pfx_affine (graph, light, 3, 0), 0.5),
        pfx_affine (graph,
            pfx_op (graph, LOG2,
                pfx_clamp (
                    graph, pfx_affine (graph, light, 12, -HLG_B), 0.5, 12)),
            HLG_A * G_LN2, HLG_C));

  PfxNode *y = power (graph, light, PQ_M1);
  return power (graph,
      pfx_op (graph, DIV, pfx_affine (graph, y, PQ_C2, PQ_C1),
          pfx_affine (graph, y, PQ_C3, 1)),
      PQ_M2);
}

void
pfx_color_transfer (
    PfxGraph *graph, PfxTransfer from, PfxTransfer to, PfxNode *rgb[3])
{
  static const double nits[] = { WHITE_NITS, PQ_NITS, HLG_NITS };
  static const double to_bt2020[3][3] = { { 0.627404, 0.329283, 0.043313 },
    { 0.069097, 0.919541, 0.011362 }, { 0.016391, 0.088013, 0.895596 } };
  static const double to_bt709[3][3] = { { 1.660491, -0.587641, -0.072850 },
    { -0.124550, 1.132900, -0.008350 }, { -0.018151, -0.100579, 1.118730 } };

  if (from == to)
    return;
  for (guint i = 0; i < 3; i++)
    rgb[i] = to_light (graph, from, pfx_saturate (graph, rgb[i]));
  if (from == PFX_TRANSFER_HLG)
    raise_luminance (graph, rgb, HLG_GAMMA);
  if (from == PFX_TRANSFER_SDR || to == PFX_TRANSFER_SDR)
    transform (graph, rgb, to == PFX_TRANSFER_SDR ? to_bt709 : to_bt2020);
  for (guint i = 0; i < 3; i++)
    rgb[i] = pfx_affine (graph, rgb[i], nits[from] / nits[to], 0);
  if (to == PFX_TRANSFER_HLG)
    raise_luminance (graph, rgb, 1 / HLG_GAMMA);
  for (guint i = 0; i < 3; i++)
    rgb[i] = pfx_saturate (graph, to_signal (graph, to, rgb[i]));
}
