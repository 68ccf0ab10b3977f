/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bad shaders are refused with their cause, and none does harm. */

#include "check.h"

#include "../fuzz/fuzz.h"
#include "lang/limits.h"

#include <string.h>
#include <sys/stat.h>

static void
assert_program_refused (
    const char *declarations, const char *body, const char *part)
{
  g_autofree char *text = shader_text ("", "", declarations, body);

  assert_refused (text, part);
}

static void
test_errors_show_their_place (void)
{
  assert_refused (
      "\xef\xbb\xbfShader \"\" {\r\n\r\n\t/* \xc3\xa9 */ Propertes {} }",
      "t.shader:3:10: unknown ShaderLab command 'Propertes'\n"
      " /* \xc3\xa9 */ Propertes {} }\n"
      "         ^");
  assert_program_refused ("", "return colour;",
      "t.shader:4:8: unknown name 'colour'\nreturn colour;\n");
  assert_program_refused (
      "", "return TRANSFORM_TEX (uv, _T).x;", "t.shader:4:");
}

static void
test_program_faults (void)
{
  static const char *const cases[][3] = {
    { "", "if (false) uv.z = 1; return 0;", "float2 has no member 'z'" },
    { "", "return uv;", "cannot convert float2 to float4" },
    { "", "return float4 (uv, 1);", "float4 takes 4 numbers, not 3" },
    { "", "return lerp (1, 2);", "no form of 'lerp' takes (int, int)" },
    { "", "return uv.x & 1;", "'&' needs integers" },
    { "", "return 1", "expected ';', found '}'" },
    { "", "return 1.2.3;", "expected ';'" },
    { "", "return 1q;", "'1q' is not a number" },
    { "", "uv = 0;", "'frag' must return float4" },
    { "", "break;", "'break' is outside a loop" },
    { "", "float uv; return 0;", "'uv' is already declared" },
    { "", "_Time = 0; return 0;", "'_Time' is constant" },
    { "", "float a[2]; return a[2];", "past the end of float[2]" },
    { "float _N;", "float a[_N]; return 0;", "must be a constant" },
    { "float f (float x) { return f (x); }", "return f (1);", "no recursion" },
    { "float f ();", "return f ();", "'f' has no body" },
    { "float f (); static float x = f ();", "return x;", "'f' has no body" },
    { "float _A; float f (float a = _A) { return a; } float g () { return f "
      "(); }",
        "float a[g ()]; return 0;", "must be a constant" },
    { "samplerCUBE _C;", "return 0;", "cube maps are not supported" },
    { "sampler2D _A, _B;", "return tex2D (uv.x < 0.5 ? _A : _B, uv);",
        "choice of texture must not vary" },
    { "#pragma geometry g", "return 0;", "#pragma geometry is not supported" },
    { "#include \"none.cginc\"", "return 0;", "\"none.cginc\"" },
    { "#include \"\xff\xf0\"", "return 0;", "cannot find the include" },
    { "", "return a\xf0;", "unknown name" },
    { "#if 1", "return 0;", "this #if has no #endif" },
    { "#define F(a) a", "return F (1, 2);", "'F' takes 1 argument" },
    { "#pragma shader_feature K\n#if K\n#error not this\n#endif", "return 0;",
        "#error not this" },
    { "/*", "return 0;", "this comment is never closed" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_program_refused (cases[i][0], cases[i][1], cases[i][2]);
}

static void
test_shaderlab_faults (void)
{
  static const char *const cases[][3] = {
    { "_A (\"\", Flot) = 1", "", "expected a property's type, found 'Flot'" },
    { "[Layout (_B)] _A (\"\", 3D) = \"\" {}", "", "'_B' is not an [Enum]" },
    { "", "Blend One Tow", "expected a blend factor, found 'Tow'" },
    { "", "SetTexture [_A] {}", "SetTexture is not supported" },
    { "", "Tags { \"Downscale\" = \"2\" }", "need a \"Target\"" },
    { "", "Tags { \"Target\" = \"_A\" \"Downscale\" = \"_Time.y\" }",
        "a size cannot vary with time" },
    { "", "Tags { \"Target\" = \"_A\" \"Downscale\" = \"2 + x\" }",
        "t.shader:1:94: unknown name 'x'" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *text =
        shader_text (cases[i][0], cases[i][1], "", "return 0;");
    assert_refused (text, cases[i][2]);
  }
  assert_refused ("", "t.shader:1:1: expected 'Shader'");
  assert_refused ("Shader \"\" { SubShader { UsePass \"No/ONE\" } }",
      "no shader \"No\" lies beside this one");
}

static void
test_code_stays_in_its_function (void)
{
  static const char *const cases[][2] = {
    { "} return c; } void f () { {", "code:1:1: expected a statement" },
    { "#include \"UnityCG.cginc\"", "code:1:1: expected a statement" },
    { "c.r = ", "code:1:7: expected an expression" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GError) error = nullptr;

    g_assert_null (pfx_effect_from_code (cases[i][0], &error));
    g_assert_true (g_str_has_prefix (error->message, cases[i][1]));
  }
}

static char *
repeated (const char *start, const char *part, guint n, const char *end)
{
  GString *text = g_string_new (start);

  for (guint i = 0; i < n; i++)
    g_string_append (text, part);
  return g_string_free (g_string_append (text, end), false);
}

/* Each line uses the one before it twice. */
static char *
doubling (const char *first, const char *pattern, guint n)
{
  GString *text = g_string_new (first);

  for (guint i = 1; i <= n; i++) {
    g_autofree char *own = g_strdup_printf ("f%u", i);
    g_autofree char *before = g_strdup_printf ("f%u", i - 1);

    g_string_append (text, pattern);
    g_string_replace (text, "@", own, 0);
    g_string_replace (text, "$", before, 0);
  }
  return g_string_free (text, false);
}

static void
test_limits (void)
{
  static const struct {
    const char *start, *part;
    guint n;
    const char *end, *cause;
  } cases[] = {
    { "", " ", PFX_MAX_SOURCE_BYTES, "", "over 1048576 bytes" },
    { "", "a", 2000, "", "a word of over" },
    { "return ", "(", 10000, "", "nested more than" },
    { "return ", "- ", 10000, "", "nested more than" },
    { "", "if (true) ", 10000, "", "nested more than" },
    { "return 1", "+1", 10000, ";", "chained more than" },
    { "float a", "[9]", 9, ";", "at most 16384 numbers" },
    { "\n#define F(x) x\n", "F(", 400, "", "never end" },
    { "while (true) {}", "", 0, "return 0;", "more than 4096 times" },
    { "", "for (int i = 0; i < 999; i++)", 2, "uv = sin (uv); return 0;",
        "over 200000 operations" },
    { "", "for (int i = 0; i < 999; i++)", 4, "; return 0;", "steps" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *body =
        repeated (cases[i].start, cases[i].part, cases[i].n, cases[i].end);
    assert_program_refused ("", body, cases[i].cause);
  }

  g_autofree char *macros = doubling ("#define f0 1", "\n#define @ $+$", 40);
  g_autofree char *calls =
      doubling ("void f0 () {}", "void @ () { $ (); $ (); }", 40);
  assert_program_refused (macros, "return f40;", "tokens");
  assert_program_refused (calls, "f40 (); return 0;", "steps");
}

static void
test_a_value_can_mend_a_loop (void)
{
  g_autoptr (FakeHost) fake = load_shader ("", "", "float _Step;",
      "float n = 0; for (float x = 0; x < 1; x += _Step) n++; return n;");
  g_autoptr (GError) error = nullptr;

  g_assert_false (fake_host_lower (fake, 0, &error));
  g_assert_nonnull (strstr (error->message, "t.shader:4:14: this loop"));
  *fake_host_values (fake, "step") = 0.25;
  assert_colour (fake, 4, 4, 4, 4);
}

static void
test_unreadable_files (void)
{
  g_autofree char *circle = write_file ("a.cginc", "#include \"a.cginc\"");
  g_autofree char *pipe = g_strconcat (circle, ".pipe", nullptr);
  g_autofree char *includes_circle =
      g_strdup_printf ("#include \"%s\"", circle);
  g_autofree char *includes_pipe = g_strdup_printf ("#include \"%s\"", pipe);
  g_autoptr (GError) error = nullptr;

  g_assert_null (pfx_effect_load (pipe, &error));
  g_assert_error (error, PFX_EFFECT_ERROR, PFX_EFFECT_ERROR_UNREADABLE);
  g_assert_true (g_str_has_prefix (error->message, pipe));
  g_assert_cmpint (mkfifo (pipe, 0600), ==, 0);
  assert_program_refused (includes_pipe, "return 0;", "not a regular file");
  assert_program_refused (includes_circle, "return 0;", "includes are nested");
}

/* The fuzz target asserts that whatever loads gives a well-typed graph. */
static void
test_mutated_shaders (void)
{
  g_autofree char *text = shader_text (
      "[Toggle ( K )] _A ( \"a\" , Range ( 0 , 9 ) ) = 2 _T ( \"\" , 2D ) = "
      "\"\" { }",
      "Blend SrcAlpha [ _A ] ColorMask RG",
      "#pragma multi_compile _ K \n #define M( a , b ) a ## b + 1 \n"
      "#if defined ( K ) || 1 \n sampler2D _T ; float _A ; \n #endif \n"
      "struct S { float2 p ; int q [ 2 ] ; } ; static uint g = 3 ; "
      "S f ( inout float2x2 m , bool b ) { S s = ( S ) 0 ; m [ b ] . yx *= g "
      "++ ; "
      "if ( b ) return s ; s . q [ b ] = 1 ; return s ; }",
      "float4 c = tex2D ( _T , uv ) ; float2x2 m = { 1 , 2 , uv } ; "
      "for ( int i = 0 ; i < _A ; i ++ ) { S s = f ( m , c . x > uv . y ) ; "
      "switch ( s . q [ i ] ) { case 1 : continue ; default : clip ( c ) ; } "
      "c . xy += mul ( m , s . p ) % M( 1 , 2 ) ; } "
      "return c . a < 1 && g >> 1 ? c : ddx ( c ) ;");
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  g_autoptr (FakeHost) intact = load_text (text);
  gint n = (gint) g_strv_length (words);

  for (guint run = 0; run < 10000; run++) {
    g_autofree char **mutant = g_memdup2 (words, (n + 1) * sizeof *words);

    for (guint i = 0; i <= run % 2; i++)
      mutant[g_rand_int_range (rand, 0, n)] =
          run % 5 ? words[g_rand_int_range (rand, 0, n)] : "";

    g_autofree char *joined = g_strjoinv (" ", mutant);
    LLVMFuzzerTestOneInput ((const uint8_t *) joined, strlen (joined));
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, nullptr);
  g_test_add_func (
      "/faults/errors-show-their-place", test_errors_show_their_place);
  g_test_add_func ("/faults/program", test_program_faults);
  g_test_add_func ("/faults/shaderlab", test_shaderlab_faults);
  g_test_add_func (
      "/faults/code-stays-in-its-function", test_code_stays_in_its_function);
  g_test_add_func ("/faults/limits", test_limits);
  g_test_add_func (
      "/faults/a-value-can-mend-a-loop", test_a_value_can_mend_a_loop);
  g_test_add_func ("/faults/unreadable-files", test_unreadable_files);
  g_test_add_func ("/faults/mutated-shaders", test_mutated_shaders);
  return g_test_run ();
}
