/* The switch for every shortcut that is there only for speed. None may change a result: a test
 * plays scenarios both ways and compares them. */
#pragma once

#include <stdbool.h>

/* True unless FLOCKSIM_SHORTCUTS=off. Set it before anything is parsed or played. */
extern bool takes_shortcuts;
