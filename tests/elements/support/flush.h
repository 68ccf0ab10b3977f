/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A flush that begins at the worst moment, as a seek's may. */

#pragma once

#include "support/frame.h"

/* Sets a property of the chain's element "fx" between two frames. Then, for
 * each event, query and push that the second frame causes, does it all again
 * with a flush that begins just there. The flush must not look like an error,
 * and the frame after it must come out as if there had been none. */
void test_flush_at_each_step (const char *description, const TestFrame *frame,
    const char *property, const char *value);
