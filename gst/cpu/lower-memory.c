/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Loads and stores, for lanes of either width. A pixel format is only the way
 * that samples lie in words. */

#include "cpu/lowering.h"

#include <math.h>

const PfxChannel *
pfx_channel_read_by (const PfxLowering *lowering, const PfxNode *read)
{
  guint index = read->args[0]->index;

  return &pfx_plan_image (lowering->outline->task.plan, index / 4)
              ->layout.channels[index % 4];
}

static PfxAccess
row_access (PfxLowering *lowering, PfxAccessKind kind, const PfxNode *read,
    const PfxNode *y)
{
  PfxAccess access = { kind, (gint) read->args[0]->index / 4,
    pfx_channel_read_by (lowering, read)->plane,
    (read->index & PFX_READ_REPEATS) != 0, .x_parameter = PFX_NONE,
    .y_parameter = PFX_NONE };

  if (!pfx_is_plain_row (y, &access.y_stride, &access.y_offset)) {
    access.y_stride = access.y_offset = 0;
    access.y_parameter = pfx_code_add_parameter (lowering->code, y, 4);
  }
  return access;
}

gint
pfx_lower_import (PfxLowering *lowering, const PfxNode *node, gint size)
{
  PfxCode *code = lowering->code;

  if (node->op == PFX_OP_CONST && size == 4)
    return pfx_emit_constant (
        code, 4, pfx_number_bits (node->type, node->range.lo));
  if (pfx_rate (node) <= PFX_RATE_ROW)
    return pfx_emit_instruction (code, PFX_PARAMETER, size,
        pfx_code_add_parameter (code, node, size), nullptr, 0);
  if (pfx_outline_imports (lowering->outline, node)) {
    PfxTableKind table = pfx_rate (node) == PFX_RATE_COLUMN ? PFX_TABLE_COLUMNS
                                                            : PFX_TABLE_STATICS;

    return pfx_emit_load (code,
        pfx_table_access (table,
            pfx_code_add_hoist (code, table, (PfxHoist){ node, size }), size));
  }

  PfxAccess access =
      row_access (lowering, PFX_ACCESS_STRETCHED, node, node->args[2]);
  access.channel = (gint) node->args[0]->id;
  access.table = PFX_TABLE_COLUMNS;
  access.hoist =
      pfx_code_add_hoist (code, access.table, (PfxHoist){ node->args[1], 4 });
  access.size = access.pitch = size;
  return pfx_emit_load (code, access);
}

static gint
word_size (gint pitch, gint most)
{
  while (pitch % most != 0)
    most /= 2;
  return most;
}

static PfxAccess
scan_access (
    PfxLowering *lowering, const PfxNode *scan, gint most, guint *shift)
{
  const PfxChannel *channel = pfx_channel_read_by (lowering, scan);
  const PfxNode *offset = scan->args[2];
  PfxAccess access =
      row_access (lowering, PFX_ACCESS_PLANE, scan, scan->args[3]);
  gint byte = channel->offset;

  access.pitch = (gint) PFX_SCAN_STRIDE (scan) * channel->step;
  access.size = word_size (access.pitch, most);
  access.byte = byte;

  /* Neighbours share a word where it is known that they lie in one. */
  if (offset->op == PFX_OP_CONST && fabs (offset->range.lo) <= PFX_MAX_SIDE) {
    byte += (gint) offset->range.lo * channel->step;
    access.byte = byte & -access.size;
  } else {
    access.x_parameter = pfx_code_add_parameter (lowering->code, offset, 4);
    access.x_step = channel->step;
    if (channel->step % access.size == 0)
      access.byte &= -access.size;
  }
  *shift = 8 * (byte - access.byte) + channel->shift;

  return access;
}

static bool
can_pick (const PfxOutline *outline, const PfxNode *scan)
{
  const PfxNode *offset = scan->args[2];

  return offset->op == PFX_OP_CONST &&
      fabs (offset->range.lo) < (PFX_MAX_SLIDE - 1) * PFX_SCAN_STRIDE (scan) &&
      g_hash_table_contains (
          outline->surveyed, GUINT_TO_POINTER (scan->args[0]->index / 4));
}

static PfxAccess
picked (PfxAccess access)
{
  access.kind = PFX_ACCESS_PICKED;
  access.slide = (gint) floor ((double) access.byte / access.pitch);
  access.byte -= access.slide * access.pitch;
  return access;
}

gint
pfx_lower_scan (
    PfxLowering *lowering, const PfxNode *scan, gint most, guint *shift)
{
  PfxAccess access = scan_access (lowering, scan, most, shift);

  if (access.pitch > access.size && can_pick (lowering->outline, scan))
    access = picked (access);
  return pfx_emit_load (lowering->code, access);
}

gint
pfx_lower_wide_scan (PfxLowering *lowering, const PfxNode *scan)
{
  guint shift;
  PfxAccess access = scan_access (lowering, scan, 8, &shift);
  gint pixels = pfx_emit_instruction (lowering->code, PFX_UNPACK, 4,
      pfx_code_add_access (lowering->code, access), nullptr, 0);
  gint parts[4];

  for (guint i = 0; i < 4; i++)
    parts[i] =
        pfx_emit_instruction (lowering->code, PFX_PART, 4, i, &pixels, 1);
  return parts[shift / 16];
}

bool
pfx_scan_has_float_row (const PfxOutline *outline, const PfxNode *scan)
{
  guint index = scan->args[0]->index;
  const PfxPlanImage *image = pfx_plan_image (outline->task.plan, index / 4);
  const PfxChannel *channel = &image->layout.channels[index % 4];

  return can_pick (outline, scan) ||
      (image->role == PFX_ROLE_TARGET && channel->size == sizeof (float) &&
          PFX_SCAN_STRIDE (scan) == 1);
}

PfxAccess
pfx_float_row_access (PfxLowering *lowering, const PfxNode *scan)
{
  const PfxChannel *channel = pfx_channel_read_by (lowering, scan);
  guint shift;
  PfxAccess access = scan_access (lowering, scan, 4, &shift);

  if (channel->size == sizeof (float))
    return access.pitch == access.size ? access : picked (access);
  access.code_size = access.size;
  access.shift = (gint) shift;
  access.depth = channel->depth;
  access.size = sizeof (float);
  return picked (access);
}

const PfxNode *
pfx_without_store_clamp (
    const PfxOutline *outline, const PfxNode *node, guint depth)
{
  while ((node->op == PFX_OP_MIN || node->op == PFX_OP_MAX) &&
      !pfx_outline_is_leaf (outline, node) &&
      node->args[1]->op == PFX_OP_CONST &&
      node->args[1]->range.lo ==
          (node->op == PFX_OP_MIN ? (1 << depth) - 1 : 0))
    node = node->args[0];
  return node;
}

/* One row of one plane of a block. */
typedef struct {
  PfxField fields[8];
  guint n_fields;
  PfxCopy place;
  gint row;
  bool unchanged;
} Line;

static Line
find_line (const PfxTask *task, gint plane, gint row)
{
  const PfxStage *stage = task->stage;
  const PfxLayout *layout = &pfx_plan_image (task->plan, stage->image)->layout;
  Line line = { .row = row,
    .unchanged = stage->image == PFX_OUTPUT_IMAGE &&
        pfx_layout_equal (
            layout, &pfx_plan_image (task->plan, PFX_INPUT_IMAGE)->layout) };

  for (guint c = 0; c < 4; c++) {
    const PfxChannel *channel = &layout->channels[c];

    for (gint column = 0; column < 2 && channel->plane == plane; column++) {
      const PfxNode *node = task->block->samples[c][row][column];

      if (!node)
        continue;
      line.fields[line.n_fields++] =
          (PfxField){ node, channel, channel->offset + column * channel->step };
      line.place = (PfxCopy){ plane,
        (stage->block_width >> channel->x_shift) * channel->step,
        stage->block_height >> channel->y_shift };
      line.unchanged &= pfx_stage_reads_own_sample (
          task->plan, stage, node, PFX_INPUT_IMAGE, c, row, column);
    }
  }
  return line;
}

static void
store_line (PfxLowering *lowering, const Line *line, gint most, PfxPack pack,
    gpointer data)
{
  gint size = word_size (line->place.pitch, most), words[4];
  guint n_words = line->place.pitch / size;
  PfxOpcode joining = PFX_WEAVE;
  PfxAccess access = { PFX_ACCESS_PLANE,
    (gint) lowering->outline->task.stage->image, line->place.plane,
    .size = size, .pitch = line->place.pitch, .x_parameter = PFX_NONE,
    .y_parameter = PFX_NONE, .y_stride = line->place.block_rows,
    .y_offset = line->row, .table = PFX_TABLE_OWN };

  for (guint w = 0; w < n_words; w++) {
    PfxField fields[4];
    guint n_fields = 0;

    for (gint byte = 0; byte < size; byte++)
      for (guint f = 0; f < line->n_fields; f++)
        if (line->fields[f].byte == w * size + byte) {
          fields[n_fields] = line->fields[f];
          fields[n_fields++].byte = byte;
        }
    words[w] = pack (data, fields, n_fields, size);
    if (pfx_code_at (lowering->code, words[w])->size > size)
      joining = PFX_PACK;
  }
  pfx_emit_instruction (lowering->code, n_words == 1 ? PFX_STORE : joining,
      size, pfx_code_add_access (lowering->code, access), words, n_words);
}

void
pfx_lower_stores (PfxLowering *lowering, gint most, PfxPack pack, gpointer data)
{
  for (gint plane = 0; plane < PFX_MAX_PLANES; plane++) {
    Line lines[2] = { find_line (&lowering->outline->task, plane, 0),
      find_line (&lowering->outline->task, plane, 1) };

    if (lines[0].n_fields > 0 && lines[0].unchanged && lines[1].unchanged) {
      g_array_append_val (lowering->code->copies, lines[0].place);
      continue;
    }
    for (guint row = 0; row < 2 && lines[row].n_fields > 0; row++)
      store_line (lowering, &lines[row], most, pack, data);
  }
}
