/* condor_userprio. */
#pragma once

#include "sim/views/view.h"

/* Which columns to show; any may be combined. With none, those of DETAIL_MOST. */
enum priority_detail {
    DETAIL_MOST = 1 << 0,
    DETAIL_PRIORITY = 1 << 1,
    DETAIL_USAGE = 1 << 2,
    DETAIL_QUOTAS = 1 << 3,
};

struct priority_choice {
    const char *negotiator; /* NULL for that of the view's pool. */
    unsigned details;
    bool all_users; /* Also those who have held no slot for a day. */
    bool flat;      /* Users are not listed under their groups. */
    bool modular;   /* -long prints an ad for each account, and not one for all. */
};

bool priorities_print(const struct moment *moment, struct view *view,
                      const struct priority_choice *choice, struct error *error);

/* ---- priority_table.c ---- */

/* The accounts are Accounting ads, of groups and of users, in any order. */
void priority_table_print(const ad_list *accounts, int64_t last_update,
                          const struct priority_choice *choice, FILE *stream);
