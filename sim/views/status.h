/* condor_status. */
#pragma once

#include "sim/views/pool_ads.h"
#include "sim/views/view.h"

enum slot_columns {
    SLOTS_USUAL,
    SLOTS_SERVER,
    SLOTS_CLAIMED, /* And only those that are. */
};

struct status_choice {
    enum ad_type type;
    enum slot_columns columns;
    bool only_available;
    bool compact; /* A row for each machine. */
};

bool status_print(const struct moment *moment, struct view *view, struct status_choice choice,
                  struct error *error);
/* Likewise for ads that are already gathered and sorted. It drops those that it does not show. */
void status_print_ads(ad_list *ads, int64_t unix_time, struct view *view,
                      struct status_choice choice);

/* ---- slot_table.c, machine_table.c, daemon_table.c ---- */

void slot_table_print(const ad_list *slots, enum slot_columns columns, FILE *stream);
void machine_table_print(const ad_list *slots, enum slot_columns columns, FILE *stream);
/* `x64/Debian12` */
const char *platform_of(const struct ad *slot);
void daemon_table_print(const ad_list *ads, enum ad_type type, FILE *stream);

/* ---- status_totals.c ---- */

void status_totals_print(const ad_list *ads, struct status_choice choice, FILE *stream);
