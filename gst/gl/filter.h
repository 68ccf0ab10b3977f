/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "host/family.h"

extern const PfxFamily pfx_gl_family;
