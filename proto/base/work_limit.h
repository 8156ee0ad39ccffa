/* A limit that a few bytes of input can reach, and that takes seconds of honest work to reach.
 * The fuzzers get a low one, so that they try the refusal too and a slow input means a fault. */
#pragma once

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define WORK_LIMIT(real, when_fuzzed) (when_fuzzed)
#else
#define WORK_LIMIT(real, when_fuzzed) (real)
#endif
