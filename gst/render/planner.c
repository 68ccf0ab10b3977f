/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The cache of plans, and what one frame remembers of the last. */

#include "render/builder.h"

constexpr gint MAX_CACHED_PLANS = 16;

typedef struct {
  GBytes *shape;
  GPtrArray *effects; /* kept alive: the shape holds their addresses */
  GArray *inputs;
  double *numbers; /* of the inputs */
  PfxPlan *plan;
} Entry;

/* A persistent target of the last frame. */
typedef struct {
  guint64 identity, slot;
  char *name;
  PfxLayout layout;
} Memory;

typedef struct {
  guint64 identity;
  double time, delta;
  bool has_history;
} Clock;

struct PfxPlanner {
  PfxField field;
  GQueue entries; /* the most recent first */
  GByteArray *shape;
  GArray *memories, *clocks;
  guint64 last_slot;
};

static void
entry_free (gpointer data)
{
  Entry *entry = data;

  g_clear_pointer (&entry->plan, pfx_plan_free);
  g_bytes_unref (entry->shape);
  g_ptr_array_unref (entry->effects);
  g_array_unref (entry->inputs);
  g_free (entry->numbers);
  g_free (entry);
}

static void
memory_clear (gpointer memory)
{
  g_free (((Memory *) memory)->name);
}

PfxPlanner *
pfx_planner_new (PfxField field)
{
  PfxPlanner *planner = g_new0 (PfxPlanner, 1);

  planner->field = field;
  planner->shape = g_byte_array_new ();
  planner->memories = g_array_new (false, false, sizeof (Memory));
  g_array_set_clear_func (planner->memories, memory_clear);
  planner->clocks = g_array_new (false, false, sizeof (Clock));
  return planner;
}

void
pfx_planner_free (PfxPlanner *planner)
{
  g_queue_clear_full (&planner->entries, entry_free);
  g_byte_array_unref (planner->shape);
  g_array_unref (planner->memories);
  g_array_unref (planner->clocks);
  g_free (planner);
}

void
pfx_planner_reset (PfxPlanner *planner)
{
  g_array_set_size (planner->memories, 0);
  g_array_set_size (planner->clocks, 0);
}

#define APPEND(shape, field) \
  g_byte_array_append (shape, (const guint8 *) &(field), sizeof (field))

static void
describe_layout (GByteArray *shape, const PfxLayout *layout)
{
  double facts[] = { layout->width, layout->height, layout->model,
    layout->has_alpha, layout->limited_range, layout->kr, layout->kb,
    layout->transfer };

  APPEND (shape, facts);
  APPEND (shape, layout->channels);
}

static void
describe_image (GByteArray *shape, const PfxImage *image)
{
  gint facts[] = { image ? image->nominal_width : 0,
    image ? image->nominal_height : 0, image && image->is_video };

  APPEND (shape, facts);
  if (image)
    describe_layout (shape, &image->layout);
}

static void
describe_table (GByteArray *shape, const PfxLutTable *table)
{
  describe_image (shape, table->image);
  APPEND (shape, table->min);
  APPEND (shape, table->max);
}

/* All that a plan depends on, apart from the numbers that it guards. */
static void
describe_scene (GByteArray *shape, const PfxScene *scene)
{
  g_byte_array_set_size (shape, 0);
  describe_layout (shape, &scene->input);
  describe_layout (shape, &scene->output);
  APPEND (shape, scene->pixel_aspect);
  for (guint i = 0; i < scene->n_layers; i++) {
    const PfxLayer *layer = &scene->layers[i];
    gintptr facts[] = { (gintptr) layer->effect, layer->pass };

    APPEND (shape, facts);
    for (guint p = 0; p < layer->effect->n_properties; p++) {
      const PfxValue *value = &layer->values[p];

      if (value->texture || value->lut)
        APPEND (shape, p);
      if (value->texture)
        describe_image (shape, value->texture);
      if (value->lut) {
        describe_table (shape, &value->lut->curves);
        describe_table (shape, &value->lut->cube);
      }
    }
  }
}

/* `clocks` is by layer, or NULL while time does not matter. */
static void
gather_inputs (Entry *entry, const PfxScene *scene, const Clock *clocks)
{
  for (guint i = 0; i < entry->inputs->len; i++) {
    const PfxInput *input = &g_array_index (entry->inputs, PfxInput, i);
    const PfxLayer *layer = &scene->layers[input->layer];
    Clock clock = clocks ? clocks[input->layer] : (Clock){};
    double facts[PFX_N_FACTS] = { [PFX_FACT_TIME] = clock.time,
      [PFX_FACT_DELTA] = clock.delta,
      [PFX_FACT_HAS_HISTORY] = clock.has_history,
      [PFX_FACT_SEED] = layer->seed,
      [PFX_FACT_PEAK] = scene->peak_nits };

    entry->numbers[i] = input->property >= 0
        ? layer->values[input->property].numbers[input->which]
        : facts[input->which];
  }
}

static Entry *
find_entry (PfxPlanner *planner, const PfxScene *scene)
{
  for (GList *link = planner->entries.head; link; link = link->next) {
    Entry *entry = link->data;
    gsize size;
    const guint8 *shape = g_bytes_get_data (entry->shape, &size);

    if (size != planner->shape->len ||
        memcmp (shape, planner->shape->data, size) != 0)
      continue;
    gather_inputs (entry, scene, nullptr);
    if (pfx_evaluation_set_values (entry->plan->evaluation, entry->numbers)) {
      g_queue_unlink (&planner->entries, link);
      g_queue_push_head_link (&planner->entries, link);
      return entry;
    }
  }
  return nullptr;
}

static Entry *
add_entry (
    PfxPlanner *planner, const PfxScene *scene, guint *culprit, GError **error)
{
  Entry *entry = g_new0 (Entry, 1);

  entry->shape = g_bytes_new (planner->shape->data, planner->shape->len);
  entry->effects =
      g_ptr_array_new_with_free_func ((GDestroyNotify) pfx_effect_unref);
  for (guint i = 0; i < scene->n_layers; i++)
    g_ptr_array_add (entry->effects, pfx_effect_ref (scene->layers[i].effect));
  entry->inputs = g_array_new (false, false, sizeof (PfxInput));
  entry->plan =
      pfx_build_plan (scene, planner->field, entry->inputs, culprit, error);
  if (!entry->plan) {
    entry_free (entry);
    return nullptr;
  }
  entry->numbers = g_new0 (double, entry->inputs->len);
  g_queue_push_head (&planner->entries, entry);
  if (planner->entries.length > MAX_CACHED_PLANS)
    entry_free (g_queue_pop_tail (&planner->entries));
  return entry;
}

/* Leaves one clock for each layer. A step back in time ends its history. */
static Clock *
advance_clocks (PfxPlanner *planner, const PfxScene *scene)
{
  guint n_old = planner->clocks->len;

  for (guint i = 0; i < scene->n_layers; i++) {
    const PfxLayer *layer = &scene->layers[i];
    Clock clock = { layer->identity, layer->time, scene->duration, false };

    for (guint j = 0; j < n_old; j++) {
      const Clock *old = &g_array_index (planner->clocks, Clock, j);

      if (old->identity == clock.identity && old->time <= clock.time) {
        clock.delta = clock.time - old->time;
        clock.has_history = true;
      }
    }
    g_array_append_val (planner->clocks, clock);
  }
  if (n_old > 0)
    g_array_remove_range (planner->clocks, 0, n_old);
  return (Clock *) planner->clocks->data;
}

static bool
is_kept (const PfxPlanImage *image)
{
  const PfxChannel *channels = image->layout.channels;

  return image->role == PFX_ROLE_PERSISTENT &&
      (channels[0].size || channels[1].size || channels[2].size ||
          channels[3].size);
}

static guint64
find_slot (
    const PfxPlanner *planner, const PfxPlanImage *image, guint64 identity)
{
  for (guint i = 0; i < planner->memories->len; i++) {
    const Memory *memory = &g_array_index (planner->memories, Memory, i);

    if (memory->identity == identity &&
        g_str_equal (memory->name, image->name) &&
        pfx_layout_equal (&memory->layout, &image->layout))
      return memory->slot;
  }
  return 0;
}

/* A layer keeps all of its history or none. */
static void
assign_slots (PfxPlanner *planner, PfxPlan *plan, Clock *clocks)
{
  for (guint i = 0; i < plan->images->len; i++) {
    PfxPlanImage *image = pfx_plan_image (plan, i);

    if (is_kept (image)) {
      image->slot = find_slot (planner, image, clocks[image->layer].identity);
      clocks[image->layer].has_history &= image->slot != 0;
    }
  }

  g_array_set_size (planner->memories, 0);
  for (guint i = 0; i < plan->images->len; i++) {
    PfxPlanImage *image = pfx_plan_image (plan, i);

    if (!is_kept (image))
      continue;
    if (!clocks[image->layer].has_history)
      image->slot = ++planner->last_slot;
    Memory memory = { clocks[image->layer].identity, image->slot,
      g_strdup (image->name), image->layout };
    g_array_append_val (planner->memories, memory);
  }
}

static void
bind_textures (PfxPlan *plan, const PfxScene *scene)
{
  for (guint i = 0; i < plan->images->len; i++) {
    PfxPlanImage *image = pfx_plan_image (plan, i);

    if (image->role != PFX_ROLE_TEXTURE)
      continue;
    const PfxValue *value =
        &scene->layers[image->layer].values[image->property];
    if (!value->lut)
      image->texture = value->texture;
    else
      image->texture =
          image->is_cube ? value->lut->cube.image : value->lut->curves.image;
  }
}

PfxPlan *
pfx_planner_prepare (
    PfxPlanner *planner, const PfxScene *scene, guint *culprit, GError **error)
{
  describe_scene (planner->shape, scene);

  Entry *entry = find_entry (planner, scene);
  if (!entry)
    entry = add_entry (planner, scene, culprit, error);
  if (!entry)
    return nullptr;

  Clock *clocks = advance_clocks (planner, scene);
  assign_slots (planner, entry->plan, clocks);
  bind_textures (entry->plan, scene);
  gather_inputs (entry, scene, clocks);
  pfx_evaluation_set_time (entry->plan->evaluation, entry->numbers);
  return entry->plan;
}
