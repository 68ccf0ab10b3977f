/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU, as an executor sees it. */

#pragma once

#include "render/executor.h"

/* Its data is a PfxFrame that has the crew and the log. */
extern const PfxBackend pfx_cpu_backend;
