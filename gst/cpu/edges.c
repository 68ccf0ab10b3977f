/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cpu/edges.h"
#include "cpu/instructions.h"
#include "cpu/vector.h"

PfxExtent
pfx_plane_extent (const PfxLayout *layout, guint plane)
{
  PfxExtent extent = { 0, G_MAXINT, 0 };

  for (guint c = 0; c < 4; c++) {
    const PfxChannel *channel = &layout->channels[c];
    gint end = channel->offset + pfx_channel_width (layout, c) * channel->step;

    if (channel->size == 0 || channel->plane != plane)
      continue;
    extent.bytes = MAX (extent.bytes, end - channel->step + channel->size);
    extent.whole_bytes = MIN (extent.whole_bytes, end);
    extent.rows = pfx_channel_height (layout, c);
  }
  extent.whole_bytes = MIN (extent.whole_bytes, extent.bytes);
  return extent;
}

static gint
floor_divide (gint a, gint b)
{
  return a / b - (a % b < 0);
}

static void
repeat (guint8 *to, const guint8 *sample, const PfxChannel *channel, gint count)
{
  guint32 value = 0;

  for (guint byte = 0; byte < channel->size; byte++)
    value |= (guint32) sample[byte] << 8 * byte;
  if (channel->size == channel->step) {
    pfx_splat (to, value, channel->size, count);
    return;
  }
  for (gint i = 0; i < count; i++, to += channel->step)
    for (guint byte = 0; byte < channel->size; byte++)
      to[byte] = value >> 8 * byte;
}

/* Puts `sample` at the channel's places from sample `first` up to `end`. */
static void
fill (guint8 *to, gint start, gint length, const PfxChannel *channel,
    const guint8 *sample, gint first, gint end)
{
  gint step = channel->step;

  first = MAX (first, -floor_divide (channel->offset - start, step));
  end = MIN (end,
      floor_divide (start + length - channel->size - channel->offset, step) +
          1);
  if (first < end)
    repeat (to + (channel->offset + first * step - start), sample, channel,
        end - first);
}

void
pfx_fill_margins (const PfxImage *image, PfxSpan rows)
{
  for (guint c = 0; c < 4 && image->margin > 0; c++) {
    const PfxChannel *channel = &image->layout.channels[c];
    gsize step = channel->step,
          last = (pfx_channel_width (&image->layout, c) - 1) * step;

    gint end = MIN (
        rows.end >> channel->y_shift, pfx_channel_height (&image->layout, c));

    for (gint y = rows.start >> channel->y_shift; channel->size && y < end;
        y++) {
      guint8 *row = image->data[channel->plane] +
          y * image->stride[channel->plane] + channel->offset;

      repeat (row - image->margin * step, row, channel, image->margin);
      repeat (row + last + step, row + last, channel, image->margin);
    }
  }
}

void
pfx_extend_row (guint8 *to, const guint8 *row, const PfxLayout *layout,
    guint plane, bool repeats, gint start, gint length)
{
  gint bytes = pfx_plane_extent (layout, plane).bytes;

  if (repeats) {
    gint from = start - bytes * floor_divide (start, bytes);

    for (gint done = 0; done < length; done += bytes - from, from = 0)
      memcpy (to + done, row + from, MIN (bytes - from, length - done));
    return;
  }

  gint first = MAX (start, 0), end = MIN (start + length, bytes);
  if (first < end)
    memcpy (to + first - start, row + first, end - first);
  for (guint c = 0; c < 4; c++) {
    const PfxChannel *channel = &layout->channels[c];
    gint width = pfx_channel_width (layout, c);
    const guint8 *left = row + channel->offset;

    if (channel->size == 0 || channel->plane != plane)
      continue;
    if (start < 0)
      fill (to, start, length, channel, left, G_MININT, 0);
    if (start + length > channel->offset + width * channel->step)
      fill (to, start, length, channel,
          left + (gsize) (width - 1) * channel->step, width, G_MAXINT);
  }
}

void
pfx_copy_rows (const PfxImage *to, const PfxImage *from, guint plane,
    PfxSpan rows, PfxSpan bytes)
{
  gssize length = bytes.end - bytes.start;
  bool joined = length == to->stride[plane] && length == from->stride[plane];
  gint together = joined ? MAX (rows.end - rows.start, 1) : 1;

  for (gint y = rows.start; y < rows.end; y += together)
    memmove (to->data[plane] + y * to->stride[plane] + bytes.start,
        from->data[plane] + y * from->stride[plane] + bytes.start,
        length * together);
}
