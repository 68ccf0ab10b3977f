/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What Cg/HLSL programs compute. */

#include "check.h"

#include <math.h>

constexpr double U = CHECK_U;
constexpr double V = CHECK_V;
#define ASSERT_EXAMPLES(list) assert_examples (list, G_N_ELEMENTS (list))

static void
test_operators (void)
{
  static const Example examples[] = {
    { "", "return float4 (1 + 2 * 3, 7 / 2, 7 / 2.0, -7 / 2);",
        { 7, 3, 3.5, -3 } },
    { "", "return float4 (-7 % 3, 7 % -3, -5.5 % 2, uv.x * 32 % 3.5);",
        { -1, 1, -1.5, 0 } },
    { "", "int x = uv.x * 16; return int4 (x <= 3, x >= 4, x != 3, !x);",
        { 1, 0, 0, 0 } },
    { "",
        "int x = -uv.x * 16; return int4 (x >> 1, x << 2, ~x, x & 6 | 9 ^ 1);",
        { -2, -12, 2, 12 } },
    { "",
        "uint x = uv.x * 16; x -= 4; return float4 (x, x >> 28, x > 5, x / 2);",
        { 4294967295.0, 15, 1, 2147483647 } },
    { "",
        "uint x = 3e9 + floor (uv.x * 4); x *= 747796405u; return float4 (x, "
        "0x10, 010, 1e1f);",
        { 3000000000u * 747796405u, 16, 8, 10 } },
    { "",
        "int i = 1, a = i++, b = ++i; i *= 2.5; return float4 (a, b, i, (a--, "
        "a));",
        { 1, 3, 7, 0 } },
    { "", "return float4 (uv < 0.5 ? 1 : float2 (2, 3), uv > 0.5 || false);",
        { 1, 3, 0, 1 } },
    { "", "return fmod (_Time.y * 1e6 + 0.875, 1);",
        { 0.875, 0.875, 0.875, 0.875 } },
    { "", "return float4 (true + true, .5h, 2.xx);", { 2, 0.5, 2, 2 } },
  };

  ASSERT_EXAMPLES (examples);
}

static void
test_shapes (void)
{
  static const Example examples[] = {
    { "", "float4 c = 0; c.wx = uv; c.gb.y = 2; return c;", { V, 0, 2, U } },
    { "", "float4 c = { 1, 2, 3, 4 }; c.xy = c.yx; return c;", { 2, 1, 3, 4 } },
    { "", "float2 a = float4 (1, 2, 3, 4); return (a * float3 (5, 6, 7)).xyxy;",
        { 5, 12, 5, 12 } },
    { "",
        "float2x2 m = { 1, 2, 3, 4 }; return float4 (mul (m, float2 (1, 10)),"
        "mul (float2 (1, 10), m));",
        { 21, 43, 31, 42 } },
    { "",
        "float2x3 m = float2x3 (1, 2, 3, 4, 5, 6); return mul (m, transpose "
        "(m));",
        { 14, 32, 32, 77 } },
    { "",
        "float3x3 m = 0; m[1] = float3 (1, 2, 3); m._m00_m01 = 7; m._21++;"
        "return (float4) (float2x2) m;",
        { 7, 7, 2, 2 } },
    { "struct S { float a; int2 b[2]; };",
        "S s = (S) 1.5, t = s; t.b[1].y = 4; return float4 (t.a, t.b[1], "
        "s.b[1].y);",
        { 1.5, 1, 4, 1 } },
    { "static const int N = 2; typedef float2 Pair;"
      "static const Pair w[][N * 1] = { { 1, 2, 3, 4 }, Pair (5, 6), 7, 8 };",
        "return float4 (w[1][0], w[0][1].y, w.Length);", { 5, 6, 4, 2 } },
    { "",
        "vector<half, 2> v = 1; matrix<float, 2, 2> m = 2; return mul (m, "
        "v).xxyy;",
        { 4, 4, 4, 4 } },
  };

  ASSERT_EXAMPLES (examples);
}

static void
test_varying_indices (void)
{
  static const Example examples[] = {
    { "static const float w[5] = { 10, 11, 12, 13, 14 };",
        "int i = uv.x * 16; return float4 (w[i], w[i + 9], w[i - 9], w[i - "
        "2]);",
        { 13, 14, 10, 11 } },
    { "", "int i = uv.x * 8; float4 c = 0; c[i] = 5; c.wzy[i] += 2; return c;",
        { 0, 5, 2, 0 } },
    { "",
        "int i = uv.x * 8, j = uv.y * 2; float2 g[2][2]; g[i][j - 1].y = 3;"
        "return float4 (g[1][0], g[j][i]);",
        { 0, 3, 0, 0 } },
    { "", "float a[3]; int i = 0; a[i++] += 4; return float4 (a, i);",
        { 4, 0, 0, 1 } },
  };

  ASSERT_EXAMPLES (examples);
}

static void
test_functions (void)
{
  static const Example examples[] = {
    { "int f (int x) { return 1; } int f (float x) { return 2; }"
      "int f (float3 x) { return 3; }",
        "return float4 (f (1), f (1.0), f (uv.xxx), f (uv.xxxx));",
        { 1, 2, 3, 3 } },
    { "void f (float a, out float2 b, inout int c) { b = a++; c *= 2; }",
        "float4 c = 3.5; f (c.x, c.yz, c.w); return c;", { 3.5, 3.5, 3.5, 6 } },
    { "float f (float a, float b = 5); float g () { return f (1); }"
      "float f (float a, float b) { return a + b; }",
        "return g ();", { 6, 6, 6, 6 } },
    { "static float n = 1; float next () { return n++; }",
        "next (); if (uv.x > 0.5) next (); if (uv.y > 0.5) next (); return n;",
        { 3, 3, 3, 3 } },
    { "static float n = 1; float f () { const float k = n; return k; }",
        "n = 2; return f ();", { 2, 2, 2, 2 } },
    { "float Luminance (float3 c) { return 9; }"
      "float2 frac (float2 x) { return frac (x) + 1; }",
        "float length = length (float2 (3, 4));"
        "return float4 (Luminance (1), frac (uv), length);",
        { 9, U + 1, V + 1, 5 } },
    { "float4 read (sampler2D t, float2 at) { return tex2D (t, at); }"
      "sampler2D _MainTex;",
        "return read (_MainTex, uv.yx);", { V, U, 0.25, 0.75 } },
  };

  ASSERT_EXAMPLES (examples);
}

static void
test_control_flow (void)
{
  static const Example examples[] = {
    { "",
        "float s = 0; for (int i = 0; i < uv.x * 16; i++) s += i;"
        "return float4 (s, i, 0, 0);",
        { 6, 4 } },
    { "",
        "float s = 0; for (int i = 0; i < 9; i++) { if (i == 1) continue;"
        "if (i > uv.y * 8) break; s += i; } return s;",
        { 14, 14, 14, 14 } },
    { "",
        "float n = 0; int2 p = uv * 1e5;"
        "for (int x = p.x - 2; x <= p.x + 2; x++)"
        "for (float y = uv.y + 1e-5; y > uv.y - 1.5e-5; y -= 1e-5) n++; return "
        "n;",
        { 15, 15, 15, 15 } },
    { "",
        "int i = 0; do i += 2; while (i < uv.x); while (true) {"
        "if (++i > uv.y * 8) return i; } return 0;",
        { 6, 6, 6, 6 } },
    { "",
        "float4 c = 0; switch (uv.x * 16) { case 2: c.x = 1; case 3: c.y = 1;"
        "default: c.z = 1; break; case 4: c.w = 1; } return c;",
        { 0, 1, 1, 0 } },
    { "",
        "float4 c = 1; [unroll (2)] for (int input = 0; input < 2; input++) "
        "c++;"
        "return c * input.uv.x;",
        { 3 * U, 3 * U, 3 * U, 3 * U } },
  };

  ASSERT_EXAMPLES (examples);
}

static void
test_preprocessor (void)
{
  static const Example examples[] = {
    { "#define TWICE(x) (2 * (x))\n#define APPLY TWICE\n#define ONE \\\n 1",
        "return float4 (TWICE (TWICE (ONE)), APPLY (3), TWICE (max (1, 2)), "
        "0);",
        { 4, 6, 4, 0 } },
    { "#define JOIN(a, b) a##b\n#define V(...) float4 (__VA_ARGS__)\n#define "
      "x1 5",
        "return V (JOIN (x, 1), JOIN (1, 2), JOIN (, 3), JOIN (uv, .x));",
        { 5, 12, 3, U } },
    { "static float n = 1;\n#define n (n + 1)\n#define SAME(x) x",
        "return SAME (SAME (n));", { 2, 2, 2, 2 } },
    { "#define A 2\n#define HAS_A defined (A)\n"
      "#if A * 2 == 5 || defined B\n#error no\n"
      "#elif HAS_A && !UNKNOWN\n#  if 0\n it's \"broken\n#  else\n#define R "
      "1\n#  endif\n"
      "#else\n#error no\n#endif\n#undef A\n#ifdef A\n#error no\n#endif",
        "return R;", { 1, 1, 1, 1 } },
  };

  ASSERT_EXAMPLES (examples);
}

static void
test_vector_intrinsics (void)
{
  static const Example examples[] = {
    { "", "return round (float4 (0.5, 1.5, -2.5, 2.6));", { 0, 2, -2, 3 } },
    { "",
        "return float4 (cross (float3 (1, 2, 3), float3 (4, 5, 6)),"
        "dot (float3 (1, 2, 3), 2));",
        { -3, 6, -3, 12 } },
    { "",
        "return float4 (normalize (float2 (3, 4)), reflect (float2 (1, -1),"
        "float2 (0, 1)));",
        { 0.6, 0.8, 1, 1 } },
    { "",
        "return float4 (refract (float2 (0.6, -0.8), float2 (0, 1), 4 / 3.0),"
        "any (uv > 0.5), all (uv > 0.5));",
        { 0.8, -0.6, 1, 0 } },
    { "",
        "float w, f = modf (-2.25, w); return float4 (w, f, countbits (0xf0f1),"
        "determinant (float4x4 (1, 2, 0, 1, 3, 1, 2, 0, 0, 1, 1, 4, 2, 0, 3, "
        "1)));",
        { -2, -0.25, 9, 14 } },
    { "",
        "return float4 (asfloat (0x3fc00000), asuint (1.0) >> 23,"
        "min (3, -4) / 3, isnan (sqrt (uv.x - 1)));",
        { 1.5, 127, -1, 1 } },
  };

  ASSERT_EXAMPLES (examples);
}

static void
test_scalar_intrinsics (void)
{
  static const struct {
    const char *name;
    double (*reference) (double x);
  } functions[] = { { "sin", sin }, { "cos", cos }, { "tan", tan },
    { "asin", asin }, { "acos", acos }, { "atan", atan }, { "sinh", sinh },
    { "cosh", cosh }, { "tanh", tanh }, { "exp", exp }, { "exp2", exp2 },
    { "log", log }, { "log2", log2 }, { "log10", log10 }, { "sqrt", sqrt },
    { "floor", floor }, { "ceil", ceil }, { "trunc", trunc }, { "abs", fabs } };

  for (guint i = 0; i < G_N_ELEMENTS (functions); i++) {
    double (*f) (double) = functions[i].reference;
    double sign = isnan (f (-U)) ? 1 : -1;
    g_autofree char *body = g_strdup_printf (
        "return %s (float4 (uv, uv * %d));", functions[i].name, (int) sign);
    Example example = { "", body,
      { f (U), f (V), f (sign * U), f (sign * V) } };

    assert_examples (&example, 1);
  }
}

static void
test_derivatives (void)
{
  g_autoptr (FakeHost) fake = load_shader ("", "", "",
      "return float4 (ddx (uv * 3), ddy (uv.y), fwidth (uv.x - uv.y));");

  assert_colour (fake, 3.0 / FAKE_WIDTH, 0, 1.0 / FAKE_HEIGHT,
      1.0 / FAKE_WIDTH + 1.0 / FAKE_HEIGHT);
}

static void
append_statement (GString *text, GRand *rand, guint depth, bool in_loop)
{
  static const char *const plain[] = { "c.x += 1;", "c.y = c.x - c.y;",
    "c.z += c.y * 2;", "c = c.wxyz;", "n = (n * 5 + 3) % 8;", "c[n % 4] += n;",
    "{ float t = c.x; c.w -= t; }", "total += n;", "return c;", "break;",
    "continue;" };
  static const char *const conditions[] = { "uv.x < 0.4", "uv.y > 0.6", "n > 3",
    "c.x > c.y", "n % 2 == 0", "total > 4 && uv.x > 0.2" };
  const char *condition =
      conditions[g_rand_int_range (rand, 0, G_N_ELEMENTS (conditions))];
  gint kind = depth == 0 ? 0 : g_rand_int_range (rand, 0, 7);
  static const char *const joints[] = { nullptr, "", "", "} else {", "", "",
    "case 1: case 5:" };

  if (kind == 0) {
    g_string_append (text,
        plain[g_rand_int_range (
            rand, 0, (gint) G_N_ELEMENTS (plain) - (in_loop ? 0 : 2))]);
    return;
  }
  if (kind == 2 || kind == 3)
    g_string_append_printf (text, "if (%s) ", condition);
  else if (kind == 4)
    g_string_append (text, "for (int i = 0; i < 3; i++) ");
  else if (kind == 5)
    g_string_append (text, "for (int j = 0; j < uv.y * 3; j++) ");
  else if (kind == 6)
    g_string_append (text, "switch (n) ");
  g_string_append (text, kind == 6 ? "{ case 2: c.y++; break; default:" : "{");
  in_loop |= kind == 4 || kind == 5;
  append_statement (text, rand, depth - 1, in_loop);
  g_string_append (text, joints[kind]);
  append_statement (
      text, rand, g_rand_int_range (rand, 0, (gint) depth), in_loop);
  g_string_append (text, "}");
}

/* At one constant pixel no branch is ever merged, so that is the reference. */
static void
test_merged_branches_match_plain_runs (void)
{
  for (guint seed = 0; seed < 400; seed++) {
    g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
    g_autoptr (GString) text = g_string_new (
        "static int total; float4 f (float2 uv, inout int n) { float4 c = 0;");

    for (guint i = 0; i < 3; i++)
      append_statement (text, rand, 4, false);
    g_string_append (text, "return -c; }");

    g_autoptr (FakeHost) fake = load_shader ("", "", text->str,
        "int n = uv.x * 8; float4 c = f (uv, n);"
        "return c + float4 (n, total, 0, 0) / 64;");
    for (guint i = 0; i < 6; i++) {
      guint pixel[2] = { g_rand_int_range (rand, 0, FAKE_WIDTH),
        g_rand_int_range (rand, 0, FAKE_HEIGHT) };
      double results[2][4];

      for (guint k = 0; k < 2; k++) {
        fake->pinned = k ? pixel : nullptr;
        g_assert_true (fake_host_lower (fake, 0, nullptr));
        fake_host_pixel (fake, pixel[0], pixel[1], results[k]);
      }
      for (guint k = 0; k < 4; k++)
        if (results[0][k] != results[1][k])
          g_error ("at %u, %u: %s", pixel[0], pixel[1], text->str);
    }
  }
}

static void
test_dead_branches_sample_nothing (void)
{
  g_autoptr (FakeHost) fake = load_shader ("_On (\"\", Float) = 0", "",
      "sampler2D _A, _B, _C; float _On;",
      "float4 c = _On > 0 ? tex2D (_A, uv) : 0;"
      "if (_On > 0 && tex2D (_B, uv).a > 0) c += tex2D (_C, uv); return c;");

  assert_colour (fake, 0);
  g_assert_cmpstr (fake->reads->str, ==, "");
  *fake_host_values (fake, "on") = 1;
  assert_colour (fake, 2 * V, 2 * U, 1, 0.5);
  g_assert_cmpstr (fake->reads->str, ==, "_A:0 _B:0 _C:0 ");
}

static void
test_a_branch_is_one_select (void)
{
  g_autoptr (FakeHost) fake = load_shader ("", "", "",
      "float4 c = uv.xyxy; if (uv.y < 0.5) { c.x *= 2; if (true) c.x++; }"
      "return c;");

  g_assert_true (fake_host_lower (fake, 0, nullptr));
  g_assert_cmpint (fake->rgba[0]->op, ==, PFX_OP_SELECT);
  g_assert_cmpint (fake->rgba[0]->args[0]->op, ==, PFX_OP_LT);
  g_assert_true (fake->rgba[0]->args[2] == fake->host.u);
  g_assert_true (fake->rgba[1] == fake->host.v);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, nullptr);
  g_test_add_func ("/hlsl/operators", test_operators);
  g_test_add_func ("/hlsl/shapes", test_shapes);
  g_test_add_func ("/hlsl/varying-indices", test_varying_indices);
  g_test_add_func ("/hlsl/functions", test_functions);
  g_test_add_func ("/hlsl/control-flow", test_control_flow);
  g_test_add_func ("/hlsl/preprocessor", test_preprocessor);
  g_test_add_func ("/hlsl/vector-intrinsics", test_vector_intrinsics);
  g_test_add_func ("/hlsl/scalar-intrinsics", test_scalar_intrinsics);
  g_test_add_func ("/hlsl/derivatives", test_derivatives);
  g_test_add_func ("/hlsl/merged-branches-match-plain-runs",
      test_merged_branches_match_plain_runs);
  g_test_add_func (
      "/hlsl/dead-branches-sample-nothing", test_dead_branches_sample_nothing);
  g_test_add_func ("/hlsl/a-branch-is-one-select", test_a_branch_is_one_select);
  return g_test_run ();
}
