/* What status, q and userprio have in common: choosing ads, and printing them other than in the
 * tool's own table. */
#pragma once

#include "sim/views/moment.h"

#include <stdio.h>

enum ad_form {
    FORM_TABLE,
    FORM_LONG,
    FORM_JSON,
    FORM_XML,
    FORM_AUTOFORMAT,
};

struct typed_expression {
    const char *text;
    const struct expression *expression;
};

typedef ARRAY(struct typed_expression) expression_list;

/* Starts zeroed, but for `stream`. */
struct view {
    const char *pool;   /* NULL if not given. */
    word_list subjects; /* Names or job ids. An ad must fit one of them, if there are any. */
    expression_list constraints;
    expression_list sort_keys;
    size_t limit; /* 0 for none. */
    bool only_totals;

    enum ad_form form;
    word_list attributes;   /* For the forms that print whole ads; all, if empty. */
    expression_list fields; /* FORM_AUTOFORMAT. */
    const char *modifiers;  /* Likewise: the letters after `-af:`. */

    FILE *stream;
    struct warnings notes;
};

/* Parses `text`, which came with `flag`, and appends it. */
bool expression_list_add(expression_list *list, const char *flag, const char *text,
                         struct error *error);
void view_close(struct view *view);

/* Drops each ad for which `keeps` is false. */
void ad_list_filter(ad_list *ads, bool (*keeps)(const struct ad *ad, const void *context),
                    const void *context);
/* Applies the constraints, the limit and the sort keys. */
void view_select(struct view *view, int64_t unix_time, ad_list *ads);
/* For every form but FORM_TABLE. */
void view_print_ads(const struct view *view, int64_t unix_time, const ad_list *ads);

/* ---- autoformat.c ---- */

bool autoformat_check(const char *modifiers, struct error *error);
void autoformat_print(const struct view *view, int64_t unix_time, const ad_list *ads);

/* ---- ad_forms.c ---- */

/* Prints -long, -json or -xml. */
void ads_print_whole(const struct view *view, const ad_list *ads);
