/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finding the effects and looks that are built in or installed. */

#pragma once

#include <gst/gst.h>

#define PFX_SHADER_SUFFIX ".shader"
#define PFX_STACK_SUFFIX ".stack"

typedef struct {
  char *name; /* the file's, without its suffix */
  char *path; /* a file name, or a resource:// URI if built in */
  bool built_in;
} PfxCatalogEntry;

/* Arrays of PfxCatalogEntry: the built-in ones, then those on GST_POSTFX_PATH,
 * then those in the user's data folder. Of two with one name the first counts.
 */
GPtrArray *pfx_catalog_list_effects (void);
GPtrArray *pfx_catalog_list_looks (void);
/* The path of a look, or an error that lists those there are. */
char *pfx_catalog_find_look (const char *name, GError **error);

/* Has the registry scan `plugin` again when installed effects change. */
void pfx_catalog_add_dependency (GstPlugin *plugin);
