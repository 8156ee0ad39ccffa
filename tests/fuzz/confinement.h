/* Keeps the file names in a fuzzed input away from the machine's files and devices. */
#pragma once

/* From now on, whatever lies outside `folder` does not exist. NULL lifts that. */
void confine_to(const char *folder);
