/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ShaderLab's render state. Only blending matters to a full-frame pass. */

#include "lang/shaderlab.h"

const char *const pfx_factor_names[] = { "Zero", "One", "DstColor", "SrcColor",
  "OneMinusDstColor", "SrcAlpha", "OneMinusSrcColor", "DstAlpha",
  "OneMinusDstAlpha", "SrcAlphaSaturate", "OneMinusSrcAlpha", nullptr };
const char *const pfx_blend_op_names[] = { "Add", "Sub", "RevSub", "Min", "Max",
  nullptr };

const PfxBlending pfx_no_blending = { .source = { { .value = PFX_FACTOR_ONE },
                                          { .value = PFX_FACTOR_ONE } },
  .mask.value = PFX_ALL_CHANNELS };

static bool
parse_property (PfxCursor *in, PfxSetting *setting)
{
  if (!pfx_accept (in, "["))
    return false;
  setting->property = pfx_expect_kind (in, PFX_TOKEN_NAME, "a property");
  pfx_expect (in, "]");
  return true;
}

static PfxSetting
parse_setting (
    PfxCursor *in, const char *const *words, gint usual, const char *what)
{
  PfxSetting setting = { usual, nullptr };

  if (parse_property (in, &setting))
    return setting;
  setting.value = pfx_find_word (words, in->token->text);
  if (setting.value < 0)
    pfx_expected (in, what);
  pfx_advance (in);
  return setting;
}

/* State may name the render target that it is for. Only the first is drawn. */
static bool
is_for_other_target (PfxCursor *in)
{
  return in->token->kind == PFX_TOKEN_NUMBER &&
      !pfx_token_is (pfx_advance (in), "0");
}

static void
parse_factors (PfxCursor *in, PfxBlending *blending, guint part)
{
  blending->source[part] =
      parse_setting (in, pfx_factor_names, PFX_FACTOR_ONE, "a blend factor");
  blending->destination[part] =
      parse_setting (in, pfx_factor_names, PFX_FACTOR_ZERO, "a blend factor");
}

static void
parse_blend (PfxCursor *in, PfxBlending *blending)
{
  blending->blends = !pfx_accept_word (in, "Off");
  if (!blending->blends)
    return;
  parse_factors (in, blending, 0);
  blending->source[1] = blending->source[0];
  blending->destination[1] = blending->destination[0];
  if (pfx_accept (in, ","))
    parse_factors (in, blending, 1);
}

static void
parse_blend_op (PfxCursor *in, PfxBlending *blending)
{
  static const char what[] = "Add, Sub, RevSub, Min or Max";

  blending->op[0] = blending->op[1] =
      parse_setting (in, pfx_blend_op_names, PFX_BLEND_ADD, what);
  if (pfx_accept (in, ","))
    blending->op[1] =
        parse_setting (in, pfx_blend_op_names, PFX_BLEND_ADD, what);
}

static void
parse_color_mask (PfxCursor *in, PfxBlending *blending)
{
  static const char channels[] = "ABGR";
  PfxSetting mask = { PFX_ALL_CHANNELS, nullptr };

  if (!parse_property (in, &mask)) {
    mask.value = 0;
    for (const char *c = in->token->text; *c && !pfx_sees (in, "0"); c++) {
      const char *channel = strchr (channels, g_ascii_toupper (*c));
      if (!channel)
        pfx_expected (in, "0, or some of RGBA");
      mask.value |= 1 << (channel - channels);
    }
    pfx_advance (in);
  }
  if (!is_for_other_target (in)) {
    blending->masks = true;
    blending->mask = mask;
  }
}

/* A word, a number, or a group in brackets; and more after a comma. */
static void
skip_value (PfxCursor *in)
{
  do {
    if (!pfx_accept (in, "-"))
      pfx_accept (in, "+");
    if (pfx_skip_group (in, "[", "]") || pfx_skip_group (in, "{", "}") ||
        pfx_skip_group (in, "(", ")"))
      continue;
    if (in->token->kind == PFX_TOKEN_SYMBOL || in->token->kind == PFX_TOKEN_END)
      pfx_expected (in, "a value");
    pfx_advance (in);
  } while (pfx_accept (in, ","));
}

bool
pfx_parse_state (PfxCursor *in, PfxBlending *blending)
{
  static const char *const ignored[] = { "AlphaToMask", "BindChannels", "Color",
    "ColorMaterial", "Conservative", "Cull", "Fog", "Lighting", "LOD",
    "Material", "Offset", "PackageRequirements", "SeparateSpecular", "Stencil",
    "ZClip", "ZTest", "ZWrite", nullptr };
  PfxBlending unused = *blending;

  if (pfx_accept_word (in, "Blend")) {
    parse_blend (in, is_for_other_target (in) ? &unused : blending);
  } else if (pfx_accept_word (in, "BlendOp")) {
    parse_blend_op (in, is_for_other_target (in) ? &unused : blending);
  } else if (pfx_accept_word (in, "ColorMask")) {
    parse_color_mask (in, blending);
  } else if (pfx_accept_word (in, "AlphaTest")) {
    skip_value (in);
    if (in->token->kind == PFX_TOKEN_NUMBER || pfx_sees (in, "["))
      skip_value (in);
  } else if (pfx_find_word (ignored, in->token->text) >= 0) {
    pfx_advance (in);
    skip_value (in);
  } else {
    return false;
  }
  return true;
}
