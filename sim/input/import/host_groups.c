/* Gathers like hosts, so that each kind is written once. */
#include "sim/input/import/host_groups.h"

#include "sim/input/import/yaml_text.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>

enum {
    MOST_EXACT_VARIANTS = 8, /* Of one kind of machine. Past this, small differences are noise. */
    MOST_EXACT_ENTRIES = 50, /* Likewise for all kinds together. */
    KIB_PER_MIB = 1024,
};

enum figure {
    FIGURE_MIPS,
    FIGURE_KFLOPS,
    FIGURE_DISK,
    FIGURE_COUNT,
};

/* How far apart two machines may be and still count as alike. */
static const double WIDEST_RATIO[FIGURE_COUNT] = {1.1, 1.5, 2};

struct measured {
    double figure;
    struct hardware *hardware;
};

/* Up, to two digits, so that every job still fits. */
static double rounded_disk(double kib)
{
    double unit = kib >= 10.0 * KIB_PER_MIB * KIB_PER_MIB ? KIB_PER_MIB * KIB_PER_MIB : KIB_PER_MIB;
    while (kib / unit > 100) {
        unit *= 10;
    }
    return ceil(kib / unit) * unit;
}

static const char *signature_of(const struct host *host, bool with_figures)
{
    const struct hardware *hardware = &host->hardware;
    struct text text = {0};
    text_format(&text, "%p %u %g %.0f %" PRId64 " %p %p %d %d", (const void *)host->realm,
                host->daemons, hardware->size.cpus, hardware->size.memory, hardware->gpus,
                (const void *)hardware->opsys, (const void *)hardware->arch, hardware->is_offline,
                hardware->never_wakes);
    ARRAY_EACH (line, host->lines) {
        text_format(&text, " %p %p", (const void *)line->knob, (const void *)line->value);
    }
    if (with_figures) {
        text_format(&text, " %" PRId64 " %" PRId64 " %.0f", hardware->mips, hardware->kflops,
                    hardware->size.disk);
    }
    const char *signature = string_intern(text_string(&text));
    text_free(&text);
    return signature;
}

static void gather(const host_list *hosts, bool with_figures, host_groups *groups)
{
    struct word_map positions = {0};
    ARRAY_EACH (host, *hosts) {
        struct word_entry *entry = word_map_entry(&positions, signature_of(*host, with_figures));
        if (!entry->count) {
            ARRAY_PUSH(*groups, (host_list){0});
            entry->count = groups->count;
        }
        assert(groups->items);
        ARRAY_PUSH(groups->items[entry->count - 1], *host);
    }
    word_map_free(&positions);
}

static int compare_measured(const void *one, const void *other)
{
    return COMPARE(((const struct measured *)one)->figure,
                   ((const struct measured *)other)->figure);
}

static void level(const host_list *hosts, enum figure figure)
{
    ARRAY(struct measured) all = {0};
    ARRAY_EACH (host, *hosts) {
        struct hardware *hardware = &(*host)->hardware;
        double figures[] = {(double)hardware->mips, (double)hardware->kflops, hardware->size.disk};
        ARRAY_PUSH(all, (struct measured){figures[figure], hardware});
    }
    ARRAY_SORT(all, compare_measured);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count &&
               all.items[end].figure <= all.items[first].figure * WIDEST_RATIO[figure]) {
            end++;
        }
        int64_t median = (int64_t)all.items[(first + end) / 2].figure;
        for (size_t i = first; i < end; i++) {
            struct hardware *hardware = all.items[i].hardware;
            if (figure == FIGURE_DISK) {
                hardware->size.disk = all.items[end - 1].figure;
            } else {
                *(figure == FIGURE_MIPS ? &hardware->mips : &hardware->kflops) = median;
            }
        }
    }
    ARRAY_FREE(all);
}

static void level_noise(struct survey *survey, const host_list *kind, size_t most_variants)
{
    host_groups variants = {0};
    gather(kind, true, &variants);
    if (variants.count > most_variants) {
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            level(kind, figure);
        }
        note(survey, NOTE_ASSUMED,
             "Like machines share one Mips where they differ by under 10%%, one KFlops by under "
             "50%% and one disk size by under double. See the real ones with: condor_status "
             "-server");
    }
    host_groups_free(&variants);
}

static int compare_groups(const void *left, const void *right)
{
    const struct host *one = ((const host_list *)left)->items[0];
    const struct host *other = ((const host_list *)right)->items[0];
    int order = COMPARE(is_manager(other), is_manager(one));
    order = order ? order : COMPARE(one->slots.count > 0, other->slots.count > 0);
    order = order ? order : compare_naturally(one->realm, other->realm);
    return order ? order : compare_naturally(one->name, other->name);
}

static int compare_lines(const void *one, const void *other)
{
    return compare_naturally(((const struct knob_line *)one)->knob,
                             ((const struct knob_line *)other)->knob);
}

void host_groups_find(struct survey *survey, host_groups *groups)
{
    ARRAY_EACH (host, survey->hosts) {
        (*host)->hardware.size.disk = rounded_disk((*host)->hardware.size.disk);
        if (!(*host)->slots.count) {
            ARRAY_SORT((*host)->lines, compare_lines); /* Peers get theirs in different orders. */
        }
    }
    host_groups exact = {0};
    gather(&survey->hosts, true, &exact);
    size_t most_variants = exact.count > MOST_EXACT_ENTRIES ? 1 : MOST_EXACT_VARIANTS;
    host_groups_free(&exact);
    host_groups kinds = {0};
    gather(&survey->hosts, false, &kinds);
    ARRAY_EACH (kind, kinds) {
        level_noise(survey, kind, most_variants);
        gather(kind, true, groups);
    }
    host_groups_free(&kinds);
    ARRAY_SORT(*groups, compare_groups);
}

void host_groups_free(host_groups *groups)
{
    ARRAY_EACH (group, *groups) {
        ARRAY_FREE(*group);
    }
    ARRAY_FREE(*groups);
}
