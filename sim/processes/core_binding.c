#include "sim/processes/core_binding.h"

void core_bind(struct core_binding *binding)
{
    int core = sched_getcpu();
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)core, &only);
    binding->is_bound = core >= 0 &&
                        sched_getaffinity(0, sizeof only, &binding->cores_before) == 0 &&
                        sched_setaffinity(0, sizeof only, &only) == 0;
}

void core_unbind(struct core_binding *binding)
{
    if (binding->is_bound) {
        sched_setaffinity(0, sizeof binding->cores_before, &binding->cores_before);
    }
}
