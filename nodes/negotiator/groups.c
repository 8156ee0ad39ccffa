/* Reads the tree of accounting groups. Their names ignore case. */
#include "nodes/negotiator/groups.h"

#include "proto/base/word_list.h"

#include <math.h>
static const char ROOT_NAME[] = "<none>";

void groups_free(struct groups *groups)
{
    HASH_CLEAR(hh, groups->by_key);
    ARRAY_EACH (group, groups->all) {
        ARRAY_FREE((*group)->children);
        free(*group);
    }
    ARRAY_FREE(groups->all);
}

static struct group *find(const struct groups *groups, const char *name, size_t length)
{
    struct group *group = NULL;
    uint32_t key = name_intern_bytes(name, length)->key;
    HASH_FIND(hh, groups->by_key, &key, sizeof key, group);
    return group;
}

/* The length of `a.b` in the first `length` bytes, `a.b.c`. 0 if there is no dot. */
static size_t without_last_part(const char *name, size_t length)
{
    while (length > 0 && name[--length] != '.') {
    }
    return length;
}

struct group *group_of_submitter(const struct groups *groups, const char *submitter)
{
    const char *at = strrchr(submitter, '@');
    size_t length = at ? (size_t)(at - submitter) : 0;
    struct group *group = NULL;
    while (!group && (length = without_last_part(submitter, length)) > 0) {
        group = find(groups, submitter, length);
    }
    return group ? group : groups_root(groups);
}

static struct group *add(struct groups *groups, const char *name, struct group *parent)
{
    struct group *group = memory_allocate(1, sizeof *group);
    group->name = name;
    group->parent = parent;
    group->previous_quota = NAN;
    group->key = name_intern(name)->key;
    HASH_ADD(hh, groups->by_key, key, sizeof group->key, group);
    if (parent) {
        ARRAY_PUSH(parent->children, group);
    }
    return group;
}

/* KNOB_<group> if it is set, and otherwise KNOB. */
static bool flag_for(const struct ad *settings, const char *knob, const struct group *group)
{
    const char *own = string_format("%s_%s", knob, group->name);
    return setting_boolean(settings, setting_text(settings, own) ? own : knob);
}

static void read_settings(struct group *group, const struct ad *settings)
{
    const char *fixed = string_format("GROUP_QUOTA_%s", group->name);
    const char *dynamic = string_format("GROUP_QUOTA_DYNAMIC_%s", group->name);
    group->quota_is_static = setting_text(settings, fixed) != NULL;
    group->quota_setting = setting_real(settings, group->quota_is_static ? fixed : dynamic);
    group->accepts_surplus = flag_for(settings, "GROUP_ACCEPT_SURPLUS", group);
    group->autoregroup = flag_for(settings, "GROUP_AUTOREGROUP", group);
    group->priority_factor =
        setting_real(settings, string_format("GROUP_PRIO_FACTOR_%s", group->name));
}

static void add_listed(struct groups *groups, struct node *node, const char *name)
{
    if (find(groups, name, strlen(name))) {
        return;
    }
    size_t parent_length = without_last_part(name, strlen(name));
    struct group *parent = parent_length ? find(groups, name, parent_length) : groups_root(groups);
    if (!parent) {
        node_warn(node, "GROUP_NAMES", "List each group's parent too.",
                  "the negotiator ignores the group %s, since it knows no group %.*s", name,
                  (int)parent_length, name);
        return;
    }
    struct group *group = add(groups, name, parent);
    read_settings(group, node->settings);
    groups->any_accepts_surplus |= group->accepts_surplus;
    groups->any_autoregroup |= group->autoregroup;
}

void groups_read(struct groups *groups, struct node *node)
{
    groups_free(groups);
    groups->any_accepts_surplus = setting_boolean(node->settings, "GROUP_ACCEPT_SURPLUS");
    groups->any_autoregroup = setting_boolean(node->settings, "GROUP_AUTOREGROUP");
    ARRAY_PUSH(groups->all, add(groups, ROOT_NAME, NULL));
    groups_root(groups)->accepts_surplus = true;

    word_list names = {0};
    word_list_split(&names, setting_text(node->settings, "GROUP_NAMES"));
    ARRAY_SORT(names, compare_words_ignoring_case); /* Parents then come before their children. */
    ARRAY_EACH (name, names) {
        add_listed(groups, node, *name);
    }
    ARRAY_FREE(names);

    for (size_t i = 0; i < groups->all.count; i++) {
        struct group *group = groups->all.items[i];
        group->index = i;
        ARRAY_EACH (child, group->children) {
            ARRAY_PUSH(groups->all, *child);
        }
    }
}
