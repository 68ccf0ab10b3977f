/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The stack element: a chain of effects, made from text. */

#pragma once

#include "host/family.h"

GType pfx_stack_type_register (const char *type_name, const PfxFamily *family);
