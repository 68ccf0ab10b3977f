/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pictures: their grids, their handles, and which of them must be stored. */

#include "render/builder.h"
#include "render/color.h"

#include <math.h>

/* Sets handles apart from the channels of images. */
constexpr guint HANDLE_BASE = 1u << 30;

PfxGrid
pfx_grid_of_table (gint width, gint height)
{
  return (PfxGrid){
    { { width, width, -0.5 }, { height, -height, height - 0.5 } }, false
  };
}

PfxLayout
pfx_field_layout (const PfxLayout *layout, PfxField field)
{
  PfxLayout half = *layout;

  if (field != PFX_WHOLE_FRAME)
    half.height = (layout->height + 1 - field) / 2;
  return half;
}

PfxGrid
pfx_grid_of_frame (const PfxBuilder *b)
{
  const PfxLayout *frame = &b->scene->input;
  PfxGrid grid = pfx_grid_of_table (frame->width, frame->height);
  PfxAxis *rows = &grid.axes[1];

  grid.frame_shaped = true;
  if (b->field != PFX_WHOLE_FRAME)
    *rows = (PfxAxis){ pfx_field_layout (frame, b->field).height,
      rows->scale / 2, (rows->offset - b->field) / 2 };
  return grid;
}

/* The texels of a frame-shaped grid stay on pixel edges, and may overhang. A
 * table's cover it exactly, so that it can repeat. */
PfxGrid
pfx_grid_reduce (PfxGrid grid, const gint factors[2])
{
  for (guint i = 0; i < 2; i++) {
    PfxAxis *axis = &grid.axes[i];
    gint size = (axis->size - 1) / factors[i] + 1;
    double ratio = grid.frame_shaped ? factors[i] : (double) axis->size / size;

    *axis = (PfxAxis){ size, axis->scale / ratio,
      (axis->offset + 0.5) / ratio - 0.5 };
  }
  return grid;
}

bool
pfx_grid_equal (const PfxGrid *a, const PfxGrid *b)
{
  for (guint i = 0; i < 2; i++)
    if (a->axes[i].size != b->axes[i].size ||
        a->axes[i].scale != b->axes[i].scale ||
        a->axes[i].offset != b->axes[i].offset)
      return false;
  return true;
}

PfxPicture *
pfx_picture_new (PfxBuilder *b, guint layer, PfxGrid grid)
{
  PfxPicture *picture = g_new0 (PfxPicture, 1);

  *picture = (PfxPicture){ b->pictures->len, layer, grid, .low = 0, .high = 1 };
  g_ptr_array_add (b->pictures, picture);
  if (b->pictures->len > PFX_MAX_PICTURES)
    pfx_builder_fail (b, layer,
        "the stack has more than " G_STRINGIFY (PFX_MAX_PICTURES) " passes");
  return picture;
}

/* Handles take their ranges from `contents`. */
static void
set_handles (PfxBuilder *b, PfxPicture *picture, PfxNode *const contents[4])
{
  for (guint c = 0; c < 4; c++)
    picture->handles[c] = pfx_is_uniform (contents[c])
        ? contents[c]
        : pfx_computed_channel (b->graph, HANDLE_BASE + 4 * picture->id + c,
              PFX_ON_COLUMN | PFX_ON_VIDEO | PFX_ON_DETAIL, &contents[c], 1);
}

void
pfx_picture_set_image (
    PfxBuilder *b, PfxPicture *picture, guint image, PfxDeps deps)
{
  PfxNode *rgba[4];

  picture->stored = true;
  picture->image = image;
  picture->layout = pfx_plan_image (b->plan, image)->layout;
  for (guint c = 0; c < 4; c++) {
    const PfxChannel *channel = &picture->layout.channels[c];
    PfxRange range = { 0, ldexp (1, channel->depth) - 1, false };

    if (channel->size == sizeof (float))
      range = (PfxRange){ -PFX_TARGET_LIMIT, PFX_TARGET_LIMIT, false };
    if (channel->size)
      picture->channels[c] = pfx_channel (b->graph, 4 * image + c,
          deps && !channel->x_shift ? deps | PFX_ON_DETAIL : deps, range);
    rgba[c] = picture->channels[c];
  }
  pfx_color_decode (b->graph, &picture->layout, rgba);
  set_handles (b, picture, rgba);
}

void
pfx_picture_set_pattern (
    PfxBuilder *b, PfxPicture *picture, PfxNode *const rgba[4])
{
  for (guint c = 0; c < 4; c++) {
    PfxNode *number = pfx_op (b->graph, DENAN, rgba[c]);

    /* An infinity would turn into NaN in whatever reads it. */
    picture->pattern[c] = pfx_within (b->graph, number, -PFX_FINITE, PFX_FINITE)
        ? number
        : pfx_clamp (b->graph, number, -PFX_TARGET_LIMIT, PFX_TARGET_LIMIT);
  }
  set_handles (b, picture, picture->pattern);
}

PfxPicture *
pfx_picture_of_handle (const PfxBuilder *b, const PfxNode *handle)
{
  return b->pictures->pdata[(handle->index - HANDLE_BASE) / 4];
}

void
pfx_picture_read (PfxBuilder *b, const PfxPicture *picture, PfxSampling how,
    PfxNode *const at[3], PfxNode *rgba[4])
{
  for (guint c = 0; c < 4; c++) {
    PfxNode *args[] = { picture->handles[c], at[0], at[1],
      at[2] && picture->is_texture ? at[2] : pfx_float (b->graph, 0) };

    rgba[c] = pfx_is_uniform (args[0])
        ? args[0]
        : pfx_node (b->graph, PFX_OP_TEXTURE, how, args);
  }
}

void
pfx_pictures_mark_stored (PfxBuilder *b, PfxPicture *root)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();

  g_ptr_array_add (pending, root);
  for (guint i = 0; i < b->pictures->len; i++) {
    PfxPicture *picture = b->pictures->pdata[i];

    if (picture->history) {
      picture->must_store = true;
      picture->n_readers = 1;
      g_ptr_array_add (pending, picture);
    }
  }

  for (guint i = 0; i < pending->len; i++) {
    PfxPicture *reader = pending->pdata[i];
    g_autoptr (GPtrArray) order =
        pfx_graph_order (reader->pattern, 4, nullptr, nullptr);
    g_autoptr (GHashTable) sources = g_hash_table_new (nullptr, nullptr);

    for (guint j = 0; j < order->len; j++) {
      PfxNode *read = order->pdata[j];

      if (read->op != PFX_OP_TEXTURE)
        continue;
      PfxPicture *source = pfx_picture_of_handle (b, read->args[0]);
      if (g_hash_table_add (sources, source) && source->n_readers++ == 0)
        g_ptr_array_add (pending, source);
      source->is_gathered |= (read->args[2]->deps & PFX_ON_COLUMN) != 0;
      source->must_store |= read->args[1] != b->uv[0] ||
          read->args[2] != b->uv[1] ||
          !pfx_grid_equal (&source->grid, &reader->grid) ||
          (source->pass && source->n_readers > 1);
    }
  }
}

PfxLayout
pfx_picture_storage (const PfxBuilder *b, const PfxPicture *picture)
{
  const PfxLayout *frame = &b->scene->input;
  PfxGrid full = pfx_grid_of_frame (b);
  PfxLayout layout = { picture->grid.axes[0].size, picture->grid.axes[1].size,
    .has_alpha = true, .kr = frame->kr, .kb = frame->kb };
  bool as_frame = picture->like_frame && frame->model == PFX_MODEL_YUV;

  layout.model = as_frame ? PFX_MODEL_YUV : PFX_MODEL_RGB;
  for (guint c = 0; c < 4; c++) {
    layout.channels[c] =
        (PfxChannel){ sizeof (float), .plane = c, .step = sizeof (float) };
    if (as_frame && pfx_grid_equal (&picture->grid, &full)) {
      layout.channels[c].x_shift = frame->channels[c].x_shift;
      layout.channels[c].y_shift = frame->channels[c].y_shift;
    }
  }
  return layout;
}
