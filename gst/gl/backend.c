/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gl/backend.h"

#include "gl/glsl.h"
#include "gl/program.h"
#include "render/memo.h"

/* Drivers take minutes over more, with the pipeline standing still. */
constexpr gint MAX_OPERATIONS = 100'000;
constexpr gint N_ORIGIN_WORDS = 2;

typedef union {
  float real;
  gint32 whole;
} Word;

typedef struct {
  const PfxStage *stage;
  PfxMemo memo;

  /* From the first run on. */
  const PfxGlDevice *device;
  PfxGlsl *glsl;
  GLuint program;
  GLuint buffer;
  Word *words; /* what the buffer holds; NULL until the program has linked */
  gsize buffer_size;
} Job;

static void
allocate (PfxImage *image, bool zeroed, gpointer data)
{
  PfxGlFrame *frame = data;

  image->owner = pfx_gl_textures_new (
      frame->device, PFX_ROLE_TARGET, &image->layout, &frame->error);
  image->release = (GDestroyNotify) pfx_gl_textures_free;
  if (image->owner && zeroed)
    pfx_gl_textures_zero (image->owner);
}

static gpointer
job_new (const PfxPlan *plan, const PfxStage *stage)
{
  Job *job = g_new0 (Job, 1);
  PfxNode *roots[2 * 4 + 1] = { stage->gate };

  for (guint c = 0; c < 4; c++) {
    roots[1 + 2 * c] = stage->block.samples[c][0][0];
    roots[2 + 2 * c] = stage->shortcut.samples[c][0][0];
  }
  job->stage = stage;
  job->memo = pfx_memo_new (roots, G_N_ELEMENTS (roots));
  return job;
}

static void
job_free (gpointer data)
{
  Job *job = data;

  if (job->buffer)
    pfx_gl_device_delete (
        job->device, job->device->gl->DeleteBuffers, &job->buffer, 1);
  if (job->program)
    pfx_gl_program_delete (job->device, job->program);
  g_clear_pointer (&job->glsl, pfx_glsl_free);
  pfx_memo_clear (&job->memo);
  g_free (job->words);
  g_free (job);
}

static void
job_rest (gpointer job)
{
  ((Job *) job)->memo.valid = false;
}

static bool
check_limit (guint needed, guint most, const char *what, GError **error)
{
  if (needed > most)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "A pass needs %u %s, and the limit on this GPU is %u. If it is made of "
        "several effects, an identity element between them parts them",
        needed, what, most);
  return needed <= most;
}

static bool
check_limits (const PfxGlDevice *device, const PfxGlsl *glsl, GError **error)
{
  return check_limit (
             glsl->units->len, device->max_textures, "textures", error) &&
      check_limit (glsl->uniforms->len,
          device->max_uniform_bytes / sizeof (Word) - N_ORIGIN_WORDS,
          "uniforms", error) &&
      check_limit (glsl->n_operations, MAX_OPERATIONS, "operations", error);
}

static void
job_warm (gpointer job_data, const PfxPlan *plan, gpointer data)
{
  Job *job = job_data;
  PfxGlFrame *frame = data;
  const PfxGlDevice *device = job->device = frame->device;

  if (job->program || frame->error)
    return;
  if (!job->glsl)
    job->glsl = pfx_glsl_new (device, plan, job->stage, frame->field);
  if (!check_limits (device, job->glsl, &frame->error))
    return;
  if (frame->log)
    g_string_append_printf (frame->log, "image%u, %s shader:\n%s",
        job->stage->image, device->computes ? "compute" : "fragment",
        job->glsl->text->str);
  job->program = pfx_gl_program_begin (device, job->glsl->text->str);
}

static bool
set_up (Job *job, GError **error)
{
  const GstGLFuncs *gl = job->device->gl;
  /* A block's size is a whole number of vec4s. */
  guint n_words = GST_ROUND_UP_4 (N_ORIGIN_WORDS + job->glsl->uniforms->len);

  if (!pfx_gl_program_await (job->device, job->program, error))
    return false;
  gl->UseProgram (job->program);
  for (guint i = 0; i < job->glsl->units->len; i++) {
    g_autofree char *name = g_strdup_printf ("unit%u", i);

    gl->Uniform1i (gl->GetUniformLocation (job->program, name), (GLint) i);
  }
  job->words = g_new0 (Word, n_words);
  job->buffer_size = n_words * sizeof (Word);
  return true;
}

/* Returns whether that is a change. */
static bool
set_word (Word *word, Word value)
{
  bool changes = word->whole != value.whole;

  *word = value;
  return changes;
}

static void
bind_uniforms (Job *job, const PfxPlan *plan, const PfxGlTextures *input)
{
  const GstGLFuncs *gl = job->device->gl;
  bool changed = !job->buffer;
  Word *word = job->words;

  for (guint i = 0; i < N_ORIGIN_WORDS; i++)
    changed |= set_word (word++, (Word){ .whole = input->origin[i] });
  for (guint i = 0; i < job->glsl->uniforms->len; i++) {
    const PfxNode *node = job->glsl->uniforms->pdata[i];
    double value = plan->evaluation->values[node->id];

    changed |= set_word (word++,
        node->type == PFX_FLOAT ? (Word){ .real = (float) value }
                                : (Word){ .whole = (gint32) value });
  }

  if (!job->buffer)
    gl->GenBuffers (1, &job->buffer);
  job->device->BindBufferBase (GL_UNIFORM_BUFFER, 0, job->buffer);
  if (changed)
    gl->BufferData (GL_UNIFORM_BUFFER, (GLsizeiptr) job->buffer_size,
        job->words, GL_DYNAMIC_DRAW);
}

/* With no images, unbinds them. Unit 0 is left active. */
static void
bind_textures (const Job *job, const PfxPlan *plan, const PfxImage *images,
    const PfxGlUploads *uploads)
{
  const GstGLFuncs *gl = job->device->gl;

  for (guint i = job->glsl->units->len; i-- > 0;) {
    PfxGlslUnit unit = g_array_index (job->glsl->units, PfxGlslUnit, i);
    const PfxGlTextures *textures = nullptr;

    if (images)
      textures = pfx_plan_image (plan, unit.image)->role == PFX_ROLE_TEXTURE
          ? pfx_gl_uploads_find (uploads, &images[unit.image])
          : images[unit.image].owner;
    gl->ActiveTexture (GL_TEXTURE0 + i);
    gl->BindTexture (GL_TEXTURE_2D, textures ? textures->names[unit.plane] : 0);
  }
}

static GLenum
format_of (const PfxGlDevice *device, const PfxPlanImage *image)
{
  PfxGlStorage storage =
      pfx_gl_storage_of (device, image->role, &image->layout);

  return storage.planes[0].internal_format;
}

/* OpenGL ES stores only to textures whose size is fixed, and those of
 * GStreamer's pools start out otherwise. */
static void
fix_size (const PfxGlDevice *device, GLuint texture, GLenum format,
    const PfxLayout *layout)
{
  const GstGLFuncs *gl = device->gl;
  GLint is_fixed = false;

  gl->BindTexture (GL_TEXTURE_2D, texture);
  gl->GetTexParameteriv (GL_TEXTURE_2D, GL_TEXTURE_IMMUTABLE_FORMAT, &is_fixed);
  if (!is_fixed)
    device->compute.TexStorage2D (
        GL_TEXTURE_2D, 1, format, layout->width, layout->height);
  gl->BindTexture (GL_TEXTURE_2D, 0);
}

static void
dispatch (const Job *job, const PfxPlanImage *image, GLuint texture)
{
  const PfxGlComputeFuncs *compute = &job->device->compute;
  const gint *group = job->device->group_size;
  GLenum format = format_of (job->device, image);

  compute->BindImageTexture (0, texture, 0, false, 0, GL_WRITE_ONLY, format);
  compute->DispatchCompute ((job->stage->columns - 1) / group[0] + 1,
      (job->stage->rows - 1) / group[1] + 1, 1);
  compute->BindImageTexture (0, 0, 0, false, 0, GL_WRITE_ONLY, format);
  compute->Barrier (image->role == PFX_ROLE_OUTPUT
          ? GL_ALL_BARRIER_BITS
          : GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

/* The viewport is the whole of a frame, also for one of its fields. */
static void
draw (const PfxGlDevice *device, const PfxLayout *layout, GLuint texture)
{
  const GstGLFuncs *gl = device->gl;
  GLint viewport[4];

  gl->GetIntegerv (GL_VIEWPORT, viewport);
  pfx_gl_device_aim (device, texture);
  gl->Viewport (0, 0, layout->width, layout->height);
  gl->BindVertexArray (device->vertex_array);
  gl->DrawArrays (GL_TRIANGLES, 0, 3);
  gl->BindVertexArray (0);
  gl->Viewport (viewport[0], viewport[1], viewport[2], viewport[3]);
  pfx_gl_device_aim (device, 0);
}

static bool
job_run (gpointer job_data, const PfxPlan *plan, const PfxImage *images,
    bool in_place, gpointer data)
{
  Job *job = job_data;
  PfxGlFrame *frame = data;
  const PfxPlanImage *image = pfx_plan_image (plan, job->stage->image);
  const PfxImage *result = &images[job->stage->image];

  if (frame->error || (!job->words && !set_up (job, &frame->error)))
    return false;
  if (image->role == PFX_ROLE_TARGET &&
      !pfx_memo_update (&job->memo, plan, images, 0))
    return false;

  GLuint texture = ((const PfxGlTextures *) result->owner)->names[0];
  if (image->role == PFX_ROLE_OUTPUT && job->device->computes &&
      job->device->is_es)
    fix_size (
        job->device, texture, format_of (job->device, image), &result->layout);
  job->device->gl->UseProgram (job->program);
  bind_uniforms (job, plan, images[PFX_INPUT_IMAGE].owner);
  bind_textures (job, plan, images, frame->uploads);
  if (job->device->computes)
    dispatch (job, image, texture);
  else
    draw (job->device, &result->layout, texture);
  bind_textures (job, plan, nullptr, nullptr);
  return true;
}

const PfxBackend pfx_gl_backend = {
  .allocate = allocate,
  .job_new = job_new,
  .job_free = job_free,
  .job_warm = job_warm,
  .job_rest = job_rest,
  .job_run = job_run,
};
