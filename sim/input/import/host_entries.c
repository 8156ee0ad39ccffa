/* The scenario's `config`, `realms` and `hosts`. A line stands at the widest level that it can. */
#include "sim/input/import/host_groups.h"

#include "sim/input/import/steps.h"
#include "sim/input/import/yaml_text.h"
#include "sim/report/phrases.h"

#include <inttypes.h>
#include <math.h>

enum {
    USUAL_MIPS = 20000,
    USUAL_KFLOPS = 1000000,
    USUAL_DISK_KIB = 100 << 20,
};

static bool reads(const struct host *host, const struct knob_line *line)
{
    if (name_fits(line->knob, "UID_DOMAIN FILESYSTEM_DOMAIN")) {
        return host->slots.count || host_has(host, DAEMON_SCHEDD);
    }
    return line->kind == LINE_GENERAL || host->slots.count;
}

static bool is_shared(const host_list *models, const struct knob_line *line)
{
    size_t count = 0;
    ARRAY_EACH (host, *models) {
        const struct knob_line *own = lines_find(&(*host)->lines, line->knob);
        if (own ? own->value != line->value : reads(*host, line)) {
            return false;
        }
        count += own != NULL;
    }
    return count > 1;
}

/* Moves to `shared` each line that all the hosts of the realm, or of all realms, would read. */
static void hoist(const host_groups *groups, const char *realm, line_list *shared)
{
    host_list models = {0};
    const struct host *fullest = NULL;
    ARRAY_EACH (group, *groups) {
        struct host *model = group->items[0];
        if (!realm || model->realm == realm) {
            ARRAY_PUSH(models, model);
            fullest = !fullest || model->slots.count ? model : fullest;
        }
    }
    for (size_t i = 0; fullest && i < fullest->lines.count; i++) {
        if (is_shared(&models, &fullest->lines.items[i])) {
            ARRAY_PUSH(*shared, fullest->lines.items[i]);
        }
    }
    ARRAY_EACH (line, *shared) {
        ARRAY_EACH (host, models) {
            const struct knob_line *own = lines_find(&(*host)->lines, line->knob);
            if (own) {
                ARRAY_REMOVE((*host)->lines, (size_t)(own - (*host)->lines.items));
            }
        }
    }
    ARRAY_FREE(models);
}

static void write_config(const line_list *lines, int indentation, struct text *out)
{
    struct text block = {0};
    struct text advertised = {0};
    ARRAY_EACH (line, *lines) {
        if (strchr(line->value, '\n')) {
            text_format(&block, "%s @=end_of_value\n%s\n@end_of_value\n", line->knob, line->value);
        } else {
            text_format(&block, "%s =%s%s\n", line->knob, *line->value ? " " : "", line->value);
        }
        if (line->kind == LINE_ADVERTISED) {
            text_format(&advertised, " %s", line->knob);
        }
    }
    if (advertised.length) {
        text_format(&block, "STARTD_ATTRS = $(STARTD_ATTRS)%s\n", advertised.bytes);
    }
    if (block.length) {
        yaml_block(out, indentation, "config", block.bytes);
    }
    text_free(&block);
    text_free(&advertised);
}

static void write_platform(struct survey *survey, const char *key, const char *value,
                           const char *usual, struct text *out)
{
    if (value && *value && !name_fits(value, usual)) {
        text_format(out, "    %s: %s\n", key, yaml_scalar(shown_owner(survey, value)));
    }
}

static void write_hardware(struct survey *survey, const struct hardware *hardware, struct text *out)
{
    text_format(out, "    cpus: %.0f\n    memory: %s\n", ceil(hardware->size.cpus),
                yaml_size((int64_t)ceil(hardware->size.memory)));
    if (hardware->size.disk > 0 && hardware->size.disk != USUAL_DISK_KIB) {
        text_format(out, "    disk: %s\n", yaml_size((int64_t)(hardware->size.disk / 1024)));
    }
    if (hardware->gpus) {
        text_format(out, "    gpus: %" PRId64 "\n", hardware->gpus);
    }
    if (hardware->mips) {
        text_format(out, "    mips: %" PRId64 "\n", hardware->mips);
    } else {
        note(survey, NOTE_ASSUMED,
             "A machine that advertises no Mips has %d. Settle it with: condor_status -server",
             USUAL_MIPS);
    }
    if (hardware->kflops && hardware->kflops != USUAL_KFLOPS) {
        text_format(out, "    kflops: %" PRId64 "\n", hardware->kflops);
    }
    write_platform(survey, "opsys", hardware->opsys, "LINUX", out);
    write_platform(survey, "arch", hardware->arch, "X86_64", out);
    text_append(out, hardware->is_offline ? "    power: offline\n" : "");
    text_append(out, hardware->never_wakes ? "    wakes: false\n" : "");
}

static void write_heading(const host_list *group, struct text *out)
{
    const struct host *model = group->items[0];
    size_t counts[2] = {0};
    ARRAY_EACH (slot, model->slots) {
        counts[(*slot)->kind == SLOT_PARTITIONABLE]++;
    }
    if (!model->slots.count) {
        text_format(out, "  # %s\n",
                    counted(group->count, is_manager(model) ? "central manager" : "submit host"));
        return;
    }
    text_format(out, "  # %s%s with %s%s%s\n", counted(group->count, "machine"),
                group->count > 1 ? ", each" : "",
                counts[0] ? counted(counts[0], "static slot") : "",
                counts[0] && counts[1] ? " and " : "",
                counts[1] ? counted(counts[1], "partitionable slot") : "");
}

static void write_group(struct survey *survey, const host_list *group, struct text *out)
{
    const struct host *model = group->items[0];
    word_list names = {0};
    word_list folded = {0};
    ARRAY_EACH (host, *group) {
        ARRAY_PUSH(names, shown_host(survey, *host));
    }
    fold_host_names(&names, &folded);
    write_heading(group, out);
    text_append(out, "  - name: ");
    yaml_list(out, 6, &folded);
    text_format(out, "\n    realm: %s\n", yaml_scalar(shown_words(survey, model->realm)));
    const char *separator = "    daemons: [";
    for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
        if (host_has(model, daemon)) {
            text_format(out, "%s%s", separator, daemon_name(daemon));
            separator = ", ";
        }
    }
    text_append(out, "]\n");
    if (model->slots.count) {
        write_hardware(survey, &model->hardware, out);
    }
    write_config(&model->lines, 4, out);
    ARRAY_FREE(names);
    ARRAY_FREE(folded);
}

static void write_realms(struct survey *survey, const host_groups *groups, struct text *out)
{
    text_append(out, "\nrealms:\n");
    ARRAY_EACH (realm, survey->realms.members) {
        line_list shared = {0};
        hoist(groups, string_intern(*realm), &shared);
        text_format(out, "  %s:%s\n", yaml_scalar(shown_words(survey, *realm)),
                    shared.count ? "" : " {}");
        write_config(&shared, 4, out);
        ARRAY_FREE(shared);
    }
    if (survey->realms.members.count > 1) {
        text_format(
            out, "default_latency: %dms  # assumed; one way. Give measured ones under `links`.\n",
            ASSUMED_LATENCY_MS);
    }
    if (!survey->advertises_realm) {
        text_append(out, "advertise_realm: false\n");
    }
}

void hosts_write(struct survey *survey, struct text *out)
{
    host_groups groups = {0};
    line_list shared = {0};
    host_groups_find(survey, &groups);
    hoist(&groups, NULL, &shared);
    text_append(out, shared.count ? "\n" : "");
    write_config(&shared, 0, out);
    write_realms(survey, &groups, out);
    text_append(out, "\nhosts:\n");
    ARRAY_EACH (group, groups) {
        write_group(survey, group, out);
    }
    ARRAY_FREE(shared);
    host_groups_free(&groups);
}
