#include "nodes/node/ad_facts.h"

typedef ARRAY(const struct name *) name_list;

static bool is_clock(const struct name *name)
{
    const struct name *const clocks[] = {
        NAME("MyCurrentTime"),
        NAME("ClockMin"),
        NAME("ClockDay"),
        NAME("TotalJobRunTime"),
        NAME("TotalJobSuspendTime"),
        NAME("RetirementTimeRemaining"),
    };
    for (size_t i = 0; i < COUNT_OF(clocks); i++) {
        if (clocks[i]->key == name->key) {
            return true;
        }
    }
    return false;
}

static void add_once(name_list *names, const struct name *name)
{
    ARRAY_EACH (known, *names) {
        if ((*known)->key == name->key) {
            return;
        }
    }
    ARRAY_PUSH(*names, name);
}

/* Adds the names that it refers to, and returns whether it reads the clock itself. */
static bool follow(const struct expression *expression, name_list *names)
{
    if (!expression) {
        return false;
    }
    size_t count = 0;
    const struct reference *references = expression_references(expression, &count);
    for (size_t i = 0; i < count; i++) {
        add_once(names, references[i].name);
    }
    return expression_is_volatile(expression);
}

bool varies_with_time(const struct expression *expression, const struct ad *my,
                      const struct ad *target)
{
    name_list names = {0};
    bool varies = follow(expression, &names);
    for (size_t i = 0; !varies && i < names.count; i++) {
        const struct attribute *mine = ad_find(my, names.items[i]);
        const struct attribute *theirs = ad_find(target, names.items[i]);
        varies = is_clock(names.items[i]) || (mine && follow(mine->expression, &names)) ||
                 (theirs && follow(theirs->expression, &names));
    }
    ARRAY_FREE(names);
    return varies;
}
