/* The ads that a real collector would hold. Those of slots, submitters and negotiators are the
 * emulated collector's own, with the attributes that only tools read. No emulated daemon needs the
 * others, so they are made here, for the daemons that are running. */
#pragma once

#include "sim/views/moment.h"

enum ad_type {
    ADS_OF_SLOTS,
    ADS_OF_SUBMITTERS,
    ADS_OF_SCHEDDS,
    ADS_OF_NEGOTIATORS,
    ADS_OF_COLLECTORS,
    ADS_OF_MASTERS,
    ADS_OF_ANY_TYPE, /* All of those, and HAD, Replication, Defrag and Accounting ads. */
};

/* Appends them in the order that condor_status prints: by machine, then by name. */
void pool_ads_gather(const struct moment *moment, size_t collector, enum ad_type type,
                     ad_list *ads);
void ads_sort_by_machine(ad_list *ads);
