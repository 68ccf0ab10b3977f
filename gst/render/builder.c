/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "render/builder.h"

guint
pfx_builder_add_image (PfxBuilder *b, PfxPlanImage image)
{
  g_array_append_val (b->plan->images, image);
  return b->plan->images->len - 1;
}

void
pfx_builder_fail (PfxBuilder *b, guint layer, const char *cause)
{
  if (b->error)
    return;
  b->culprit = layer;
  b->error = g_error_new (G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: %s",
      b->scene->layers[layer].effect->path, cause);
}

static PfxEvaluation *
evaluate_stages (const PfxPlan *plan, guint n_inputs)
{
  g_autoptr (GArray) roots = g_array_new (false, false, sizeof (PfxNode *));

  for (guint i = 0; i < plan->stages->len; i++) {
    const PfxStage *stage = pfx_plan_stage (plan, i);

    g_array_append_vals (
        roots, PFX_BLOCK_NODES (&stage->block), PFX_BLOCK_SIZE);
    g_array_append_vals (
        roots, PFX_BLOCK_NODES (&stage->shortcut), PFX_BLOCK_SIZE);
    g_array_append_vals (roots, &stage->gate, 1);
  }
  return pfx_evaluation_new (
      plan->graph, (PfxNode **) roots->data, roots->len, n_inputs);
}

PfxPlan *
pfx_build_plan (const PfxScene *scene, PfxField field, GArray *inputs,
    guint *culprit, GError **error)
{
  g_autoptr (PfxPlan) plan = g_new0 (PfxPlan, 1);
  g_autoptr (GPtrArray) pictures = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) coordinates = pfx_affine_memo_new ();
  PfxGraph *graph = plan->graph = pfx_graph_new ();
  /* Positions with a count of 2 have the range of uv. */
  PfxBuilder b = { scene, field, plan, graph, inputs, pictures,
    { pfx_position (graph, PFX_OP_X, 2), pfx_position (graph, PFX_OP_Y, 2) },
    coordinates };

  plan->images = g_array_new (false, false, sizeof (PfxPlanImage));
  plan->stages = g_array_new (false, false, sizeof (PfxStage));
  pfx_builder_add_image (&b,
      (PfxPlanImage){
          PFX_ROLE_INPUT, pfx_field_layout (&scene->input, field) });
  pfx_builder_add_image (&b,
      (PfxPlanImage){
          PFX_ROLE_OUTPUT, pfx_field_layout (&scene->output, field) });

  PfxPicture *input = pfx_picture_new (&b, 0, pfx_grid_of_frame (&b));
  pfx_picture_set_image (&b, input, PFX_INPUT_IMAGE, PFX_ON_VIDEO);
  PfxPicture *result = pfx_build_layers (&b, input);

  if (!b.error &&
      (result != input || !pfx_layout_equal (&scene->input, &scene->output))) {
    pfx_pictures_mark_stored (&b, result);
    pfx_build_output (&b, result);
  }
  if (b.error) {
    *culprit = b.culprit;
    g_propagate_error (error, b.error);
    return nullptr;
  }
  if (plan->stages->len > 0)
    pfx_plan_prune (plan);
  plan->evaluation = evaluate_stages (plan, inputs->len);
  return g_steal_pointer (&plan);
}
