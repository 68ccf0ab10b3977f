/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The elements that render on the CPU. */

#pragma once

#include "host/family.h"

extern const PfxFamily pfx_cpu_family;
