#include "nodes/collector/offline.h"

bool keeps_offline_ads(const struct node *collector)
{
    return setting_text(collector->settings, "COLLECTOR_PERSISTENT_AD_LOG") ||
           setting_text(collector->settings, "OFFLINE_LOG");
}

void mark_offline(const struct node *collector, struct ad *slot)
{
    const struct name *const loads[] = {NAME("LoadAvg"), NAME("CondorLoadAvg"),
                                        NAME("TotalLoadAvg"), NAME("TotalCondorLoadAvg")};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        ad_set(slot, loads[i], REAL_VALUE(0));
    }
    ad_set(slot, NAME("Offline"), BOOLEAN_VALUE(true));
    ad_set(slot, NAME("State"), STRING_VALUE("Unclaimed"));
    ad_set(slot, NAME("Activity"), STRING_VALUE("Idle"));
    ad_set(slot, NAME("EnteredCurrentState"), INTEGER_VALUE(0));
    ad_set(slot, NAME("EnteredCurrentActivity"), INTEGER_VALUE(0));
    ad_set(slot, NAME("CpuIsBusy"), BOOLEAN_VALUE(false));
    ad_set(slot, NAME("CpuBusyTime"), INTEGER_VALUE(0));
    ad_set(slot, NAME("KeyboardIdle"), INTEGER_VALUE(INT32_MAX));
    ad_set(slot, NAME("ConsoleIdle"), INTEGER_VALUE(INT32_MAX));
    ad_set(slot, NAME("MyCurrentTime"), INTEGER_VALUE(node_unix_time(collector)));
    int64_t lifetime = setting_integer(collector->settings, "OFFLINE_EXPIRE_ADS_AFTER");
    if (lifetime > 0) {
        ad_set(slot, NAME("ClassAdLifetime"), INTEGER_VALUE(lifetime));
    }
}
