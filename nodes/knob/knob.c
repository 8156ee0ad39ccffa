/* Finds knobs in the table. */
#include "nodes/knob/table.h"

#include <assert.h>
#include <ctype.h>

static const struct knob_group *const GROUPS[] = {
    &pool_knobs,   &master_knobs, &collector_knobs, &had_knobs,     &schedd_knobs,
    &submit_knobs, &startd_knobs, &defrag_knobs,    &rooster_knobs, &negotiator_knobs,
    &macro_knobs,  &path_knobs,   &other_knobs,
};

/* What is known of a name. */
struct entry {
    const struct knob *exact;
    const struct knob *described;
    bool searched; /* `described` has been looked for. */
};

/* Built on first use. */
static ARRAY(struct knob) knobs;
static ARRAY(const struct knob *) families;
static ARRAY(struct entry) entries; /* By the name's key. */

static struct entry *entry_of(const struct name *name)
{
    while (entries.count <= name->key) {
        ARRAY_PUSH(entries, (struct entry){0});
    }
    return &entries.items[name->key];
}

static void build_index(void)
{
    if (knobs.count) {
        return;
    }
    for (size_t group = 0; group < COUNT_OF(GROUPS); group++) {
        for (size_t row = 0; row < GROUPS[group]->count; row++) {
            ARRAY_PUSH(knobs, GROUPS[group]->knobs[row]);
            ARRAY_LAST(knobs).readers |= GROUPS[group]->readers;
        }
    }
    ARRAY_EACH (knob, knobs) {
        if (strpbrk(knob->name, "#*")) {
            ARRAY_PUSH(families, knob);
        } else {
            struct entry *entry = entry_of(name_intern(knob->name));
            assert(!entry->exact);
            entry->exact = knob;
        }
    }
}

const struct knob *knob_list(size_t *count)
{
    build_index();
    *count = knobs.count;
    return knobs.items;
}

const struct knob *knob_find(const struct name *name)
{
    build_index();
    return name->key < entries.count ? entries.items[name->key].exact : NULL;
}

/* What is left of `name` after the pattern, which must fit its start; NULL if it does not. A `*`
 * takes all but the pattern's tail. */
static const char *after_pattern(const char *pattern, const char *name)
{
    for (; name && *pattern; pattern++) {
        size_t length = tolower((unsigned char)*pattern) == tolower((unsigned char)*name);
        if (*pattern == '#') {
            length = strspn(name, "0123456789");
        } else if (*pattern == '*') {
            size_t tail = strlen(pattern + 1);
            length = strlen(name) > tail ? strlen(name) - tail : 0;
        }
        name = length ? name + length : NULL;
    }
    return name;
}

static const struct knob *find_family(const char *name)
{
    ARRAY_EACH (family, families) {
        const char *rest = after_pattern((*family)->name, name);
        if (rest && !*rest) {
            return *family;
        }
    }
    return NULL;
}

static const struct knob *find_for_slot_type(const char *name)
{
    const char *rest = after_pattern("SLOT_TYPE_#_", name);
    if (!rest) {
        return NULL;
    }
    const struct knob *knob = knob_find(name_intern(rest));
    knob = knob ? knob : find_family(rest);
    return knob && knob->per_slot_type ? knob : NULL;
}

const struct knob *knob_describe(const struct name *name)
{
    const struct knob *exact = knob_find(name);
    if (exact) {
        return exact;
    }
    if (!entry_of(name)->searched) {
        const struct knob *family = find_family(name->text);
        const struct knob *described = family ? family : find_for_slot_type(name->text);
        *entry_of(name) = (struct entry){.described = described, .searched = true};
    }
    return entry_of(name)->described;
}
