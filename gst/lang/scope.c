/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which names are visible. */

#include "lang/parser.h"

PfxScope
pfx_open_scope (PfxParser *p)
{
  p->level++;
  return (PfxScope){ p->latest, p->n_live };
}

void
pfx_close_scope (PfxParser *p, PfxScope scope)
{
  for (; p->latest != scope.latest; p->latest = p->latest->previous)
    g_hash_table_insert (
        p->names.symbols, (gpointer) p->latest->name, p->latest->hidden);
  p->n_live = scope.n_live;
  p->level--;
}

static PfxSymbol *
add_symbol (PfxParser *p, const char *name)
{
  PfxSymbol *symbol = pfx_new (p->job->keep, PfxSymbol, 1);

  *symbol = (PfxSymbol){ .name = name,
    .level = p->level,
    .hidden = g_hash_table_lookup (p->names.symbols, name),
    .previous = p->latest };
  g_hash_table_insert (p->names.symbols, (gpointer) name, symbol);
  p->latest = symbol;
  return symbol;
}

void
pfx_close_loop_scope (PfxParser *p, PfxScope scope)
{
  const PfxSymbol *inner = p->latest;

  scope.n_live = p->n_live;
  pfx_close_scope (p, scope);
  for (; inner != scope.latest; inner = inner->previous) {
    if (inner->variable && (!inner->hidden || inner->hidden->outlived_loop)) {
      PfxSymbol *symbol = add_symbol (p, inner->name);
      symbol->variable = inner->variable;
      symbol->outlived_loop = true;
    }
  }
}

const PfxSymbol *
pfx_find_symbol (const PfxParser *p, const char *name)
{
  const PfxSymbol *symbol = nullptr;

  for (const PfxNames *n = &p->names; n && n->symbols && !symbol; n = n->outer)
    symbol = g_hash_table_lookup (n->symbols, name);
  return symbol;
}

const PfxDataType *
pfx_find_type (const PfxParser *p, const char *name)
{
  const PfxSymbol *symbol = pfx_find_symbol (p, name);

  return symbol ? symbol->type : pfx_builtin_type (name);
}

static PfxSymbol *
declare (PfxParser *p, PfxLocation at, const char *name)
{
  PfxSymbol *symbol = add_symbol (p, name);
  const PfxSymbol *other = symbol->hidden;

  /* Our includes may declare more than Unity's do, so they give way. */
  if (other && other->level == p->level && !other->outlived_loop &&
      other->variable && !other->variable->at.source->is_ours &&
      !at.source->is_ours)
    pfx_fail (p->job, at, "'%s' is already declared", name);
  return symbol;
}

void
pfx_declare_type (PfxParser *p, const PfxToken *name, const PfxDataType *type)
{
  declare (p, name->at, name->text)->type = type;
}

void
pfx_declare_variable (PfxParser *p, PfxVariable *variable)
{
  declare (p, variable->at, variable->name)->variable = variable;
  if (variable->storage != PFX_STORAGE_LOCAL) {
    *p->next_global = variable;
    p->next_global = &variable->next;
    return;
  }
  variable->slot = p->n_live;
  p->n_live += variable->type->size;
  p->function->n_slots = MAX (p->function->n_slots, p->n_live);
  if (p->n_live > PFX_MAX_LIVE_SCALARS)
    pfx_fail (p->job, variable->at, "the variables hold over %d numbers",
        PFX_MAX_LIVE_SCALARS);
}

void
pfx_fail_unknown (PfxParser *p, const PfxToken *name, const char *what)
{
  static const struct {
    const char *pattern, *feature;
  } missing[] = {
    { "*CUBE*", "cube maps" },
    { "TextureCube*", "cube maps" },
    { "*2DARRAY*", "texture arrays" },
    { "Texture2DArray", "texture arrays" },
    { "Texture2DMS*", "multisampled textures" },
    { "RWTexture*", "writable textures" },
    { "*StructuredBuffer", "buffers" },
    { "*ByteAddressBuffer", "buffers" },
    { "Buffer", "buffers" },
    { "*Stream", "geometry shaders" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (missing); i++)
    if (g_pattern_match_simple (missing[i].pattern, name->text))
      pfx_fail (p->job, name->at, "'%s': %s are not supported", name->text,
          missing[i].feature);
  pfx_fail (p->job, name->at, "unknown %s '%s'", what, name->text);
}
