/* The accountants: submitters' priorities and groups' quotas. */
#include "sim/input/import/steps.h"

#include "sim/input/import/yaml_text.h"
#include "sim/report/phrases.h"

#include <math.h>
#include <strings.h>

enum {
    MOST_IDLE_SUBMITTERS = 50 /* Past this, only those that have jobs are written. */
};
static const double BEST_PRIORITY = 0.5;

static const struct name *numbered(const char *attribute, const char *suffix)
{
    return name_intern(string_format("%s%s", attribute, suffix));
}

void share_read(struct survey *survey, struct dump_ad *ad, const char *suffix, bool from_userprio)
{
    const char *name = dump_string(ad, numbered("Name", suffix));
    const char *surplus = dump_string(ad, numbered("SurplusPolicy", suffix));
    if (!name || strcasecmp(name, "<none>") == 0) {
        return;
    }
    dump_refuse_text(ad, numbered("Priority", suffix));
    dump_refuse_text(ad, numbered("PriorityFactor", suffix));
    ARRAY_PUSH(survey->shares,
               (struct share){.name = string_intern(name),
                              .priority = dump_number(ad, numbered("Priority", suffix), 0),
                              .factor = dump_number(ad, numbered("PriorityFactor", suffix), 0),
                              .usage = dump_number(ad, numbered("ResourcesUsed", suffix), 0),
                              .is_group = dump_is_true(ad, numbered("IsAccountingGroup", suffix)),
                              .quota = dump_number(ad, numbered("ConfigQuota", suffix), 0),
                              .surplus = string_intern(surplus ? surplus : ""),
                              .is_bounded = dump_number(ad, numbered("Ceiling", suffix), 0) > 0 ||
                                            dump_number(ad, numbered("Floor", suffix), 0) > 0,
                              .file = ad->where.file,
                              .is_from_userprio = from_userprio});
}

/* -long numbers the attributes of one ad, and -modular gives an ad to each submitter. */
static void read_priorities(void *context, struct dump_ad *ad)
{
    bool is_modular = dump_find(ad, NAME("Name")) && dump_find(ad, NAME("Priority"));
    if (is_modular) {
        share_read(context, ad, "", true);
    } else if (!dump_find(ad, NAME("Name1")) && !dump_find(ad, NAME("NumSubmittors"))) {
        stream_fail(ad->stream, ad->where, "Give what `condor_userprio -allusers -long` prints.",
                    "this ad has no priorities");
    }
    ARRAY_EACH (field, ad->fields) {
        const char *name = field->name->text;
        if (!is_modular && strncasecmp(name, "Name", strlen("Name")) == 0) {
            share_read(context, ad, name + strlen("Name"), true);
        }
    }
}

bool userprio_read(struct survey *survey, const char *path)
{
    size_t count = survey->shares.count;
    bool read = read_dump_file(survey, path, read_priorities, survey);
    if (read && survey->shares.count == count) {
        warnings_format(survey->warnings, (struct location){.file = string_intern(path)},
                        "this dump lists no submitter");
    }
    return read;
}

static bool share_folder(const char *one, const char *other)
{
    const char *slash = strrchr(one, '/');
    size_t length = slash ? (size_t)(slash + 1 - one) : 0;
    return strncmp(one, other, length) == 0 && !strchr(other + length, '/');
}

/* NULL unless the dumps in the file's folder are of one pool. */
static struct pool *pool_beside(const struct survey *survey, const char *path)
{
    struct pool *found = NULL;
    ARRAY_EACH (file, survey->status_files) {
        if (file->pool && strcmp(file->path, path) == 0) {
            return pool_root(file->pool);
        }
    }
    ARRAY_EACH (file, survey->status_files) {
        if (file->pool && share_folder(file->path, path)) {
            if (found && found != pool_root(file->pool)) {
                return NULL;
            }
            found = pool_root(file->pool);
        }
    }
    return found;
}

/* How far the slots that the accountant has charged are from those that are claimed in the pool. */
static double usage_gap(const struct survey *survey, const struct pool *pool, const char *file)
{
    struct word_map claims = {0};
    double gap = 0;
    ARRAY_EACH (entry, survey->slot_index.entries) {
        const struct slot *slot = entry->pointer;
        if (slot->claim.user && slot->host->pool == pool) {
            word_map_entry(&claims, slot->claim.group ? slot->claim.group : slot->claim.user)
                ->count++;
            gap++;
        }
    }
    ARRAY_EACH (share, survey->shares) {
        if (share->file == file && !share->is_group) {
            double claimed = (double)word_map_entry(&claims, share->name)->count;
            gap += fabs(share->usage - claimed) - claimed;
        }
    }
    word_map_free(&claims);
    return gap;
}

/* condor_userprio does not say whose accountant it asked. */
static struct pool *pool_of_file(struct survey *survey, const char *file)
{
    struct pool *best = pool_beside(survey, file);
    if (best) {
        return best;
    }
    double least = INFINITY;
    size_t candidates = 0;
    ARRAY_EACH (pool, survey->pools) {
        double gap = (*pool)->machine_count ? usage_gap(survey, *pool, file) : INFINITY;
        candidates += (*pool)->machine_count > 0;
        if (gap < least) {
            least = gap;
            best = *pool;
        }
    }
    if (candidates > 1) {
        note(survey, NOTE_ASSUMED,
             "Each --userprio file is of the pool whose claimed slots fit it best. To be sure, put "
             "it in one folder with that pool's --status file.");
    }
    return best;
}

static int compare_shares(const void *left, const void *right)
{
    const struct share *one = left;
    const struct share *other = right;
    int order = compare_naturally(one->pool->collectors.items[0]->name,
                                  other->pool->collectors.items[0]->name);
    order = order ? order : strcasecmp(one->name, other->name);
    order = order ? order : COMPARE(other->is_from_userprio, one->is_from_userprio);
    return order ? order : strcmp(one->file, other->file);
}

static void declare_group(struct survey *survey, const struct share *group, line_list *lines)
{
    const char *name = disguise_words(survey->disguise, group->name, ROLE_GROUP);
    append_to_list(lines, "GROUP_NAMES", name);
    lines_set(lines, LINE_GENERAL,
              string_format("GROUP_QUOTA_%s%s", group->quota <= 1 ? "DYNAMIC_" : "", name),
              string_format("%.6g", fmin(fmax(0, group->quota), INT32_MAX)));
    if (name_fits(group->surplus, "byquota regroup")) {
        bool regroups = name_fits(group->surplus, "regroup");
        lines_set(lines, LINE_GENERAL,
                  string_format("GROUP_%s_%s", regroups ? "AUTOREGROUP" : "ACCEPT_SURPLUS", name),
                  "true");
    }
    note_name(survey, NOTE_ASSUMED, "The quotas of ", name,
              " are as the accountant lists them. Settle it on the negotiator's host with: "
              "condor_config_val -dump GROUP_");
}

static void declare_groups(struct survey *survey, struct host *negotiator)
{
    if (lines_find(&negotiator->lines, "GROUP_NAMES") || negotiator->has_config_dump) {
        return;
    }
    ARRAY_EACH (share, survey->shares) {
        if (share->is_group && share->pool == negotiator->pool && is_macro_name(share->name)) {
            declare_group(survey, share, &negotiator->lines);
        }
    }
}

void shares_settle(struct survey *survey)
{
    const struct share *last = NULL;
    ARRAY_EACH (share, survey->shares) {
        share->pool =
            last && last->file == share->file ? last->pool : pool_of_file(survey, share->file);
        last = share;
    }
    ARRAY_SORT(survey->shares, compare_shares);
    size_t kept = 0;
    ARRAY_EACH (share, survey->shares) {
        last = kept ? &survey->shares.items[kept - 1] : NULL;
        if (!last || last->pool != share->pool || strcasecmp(last->name, share->name) != 0) {
            survey->shares.items[kept++] = *share;
        }
    }
    survey->shares.count = kept;
    ARRAY_EACH (host, survey->hosts) {
        if (host_has(*host, DAEMON_NEGOTIATOR)) {
            declare_groups(survey, *host);
        }
    }
}

static void find_submitters(const struct survey *survey, struct name_set *submitters)
{
    ARRAY_EACH (job, survey->jobs) {
        const char *group = traits_string(job->traits, NAME("AccountingGroup"));
        name_set_add(submitters, group ? group : job->owner);
    }
}

void shares_write(struct survey *survey, struct text *out)
{
    struct name_set submitters = {0};
    find_submitters(survey, &submitters);
    size_t count = 0;
    ARRAY_EACH (share, survey->shares) {
        if (share->is_group || share->factor < 1) {
            continue;
        }
        if (survey->shares.count > MOST_IDLE_SUBMITTERS &&
            !name_set_has(&submitters, owner_of(share->name))) {
            note_count(survey, NOTE_IGNORED, "submitter", "with a priority but no jobs");
            continue;
        }
        if (share->is_bounded) {
            note_name(survey, NOTE_ASSUMED, "The floor or ceiling of ",
                      shown_words(survey, share->name),
                      " makes no difference. flocksim does not model it.");
        }
        text_append(
            out,
            count++
                ? ""
                : "\n# Effective priority is real times factor. Lower is better.\npriorities:\n");
        text_format(out, "  - {pool: %s, submitter: %s, real: %.4f, factor: %.12g}\n",
                    yaml_scalar(shown_host(survey, share->pool->collectors.items[0])),
                    yaml_scalar(shown_words(survey, share->name)),
                    fmax(BEST_PRIORITY, share->priority / share->factor), share->factor);
    }
    name_set_free(&submitters);
    if (count) {
        note(survey, NOTE_FOUND, "the priorities of %s", counted(count, "submitter"));
    }
    if (count && survey->replays) {
        note(survey, NOTE_ASSUMED,
             "Priorities start as they were at the time of the dump. No command shows earlier "
             "ones.");
    } else if (!count && survey->jobs.count) {
        note(survey, NOTE_ASSUMED,
             "All submitters start with the same priority. Settle it with: condor_userprio "
             "-allusers -long");
    }
}
