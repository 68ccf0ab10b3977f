/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The postfx command. */

#include "cli/commands.h"

#include <locale.h>
#include <signal.h>

#define ABOUT_EFFECTS \
  "EFFECTS is one of:\n" \
  "  stack text       'postfxgrade contrast=1.2 ! postfxvignette'\n" \
  "  a file           my.stack or my.shader\n" \
  "  a look's name    see \"postfx list\""

static const struct {
  const char *name, *arguments, *summary, *footer;
  bool (*run) (GOptionContext *context, char **argv, GError **error);
} commands[] = {
  { "apply", "IN OUT EFFECTS", "Filter a video or a picture", ABOUT_EFFECTS,
      pfx_apply },
  { "live", "EFFECTS", "Filter a camera or a looping file, as you watch",
      ABOUT_EFFECTS, pfx_live },
  { "check", "FILE...", "Find the faults in shaders, stacks and LUTs", nullptr,
      pfx_check },
  { "list", "", "Show the effects and looks", nullptr, pfx_list },
};

static void
print_help (void (*print) (const char *format, ...))
{
  print ("Usage: postfx COMMAND [OPTION...]\n\n"
         "A game camera's effects for video.\n\n");
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++)
    print ("  %-6s%-16s%s\n", commands[i].name, commands[i].arguments,
        commands[i].summary);
  print ("\n" ABOUT_EFFECTS "\n\n"
         "\"postfx COMMAND --help\" shows a command's options, and "
         "\"postfx --version\" the version.\n");
}

static int
run (guint index, char **argv)
{
  g_autofree char *name = g_strconcat ("postfx ", argv[0], nullptr);
  g_autoptr (GOptionContext) context =
      g_option_context_new (commands[index].arguments);
  g_autoptr (GError) error = nullptr;

  g_set_prgname (name);
  g_option_context_set_summary (context, commands[index].summary);
  g_option_context_set_description (context, commands[index].footer);
  if (commands[index].run (context, argv, &error))
    return 0;

  int status = error->domain == PFX_CLI_ERROR ? error->code : PFX_EXIT_FAILURE;
  g_printerr ("postfx: %s\n", error->message);
  /* A shell's loop stops only if its child died of the signal. */
  if (pfx_is_interruption (error))
    raise (status - PFX_EXIT_SIGNAL);
  return status;
}

int
main (int argc, char **argv)
{
  const char *word = argc > 1 ? argv[1] : "";

  setlocale (LC_ALL, "");
  /* Encoders and caps read numbers from text. */
  setlocale (LC_NUMERIC, "C");
  for (guint i = 0; i < G_N_ELEMENTS (commands); i++) {
    if (g_str_equal (word, commands[i].name))
      return run (i, argv + 1);
  }

  if (g_str_equal (word, "--version")) {
    g_print ("postfx %s\n", POSTFX_VERSION);
    return 0;
  }
  if (g_strv_contains (
          (const char *[]){ "--help", "-h", "help", nullptr }, word)) {
    print_help (g_print);
    return 0;
  }
  if (argc > 1)
    g_printerr ("postfx: there is no command \"%s\"\n\n", word);
  print_help (g_printerr);
  return PFX_EXIT_USAGE;
}
