#include "proto/base/shortcuts.h"

bool takes_shortcuts = true;
