#include "nodes/schedd/autocluster.h"

#include "nodes/knob/settings.h"
#include "proto/base/hash.h"
#include "proto/base/word_list.h"

static const char ALWAYS_SIGNIFICANT[] = "Requirements Rank ConcurrencyLimits FlockTo";

struct signature {
    char *text;
    uint32_t id;
    UT_hash_handle hh;
};

struct finding {
    const struct name *name;
    const struct attribute *attribute;
};

struct autoclusters {
    word_list significant;
    word_list removed;
    bool ignores_negotiators; /* SIGNIFICANT_ATTRIBUTES stands in for their lists. */
    struct signature *signatures;
    uint32_t last_id;

    /* The last job signed. Its neighbours mostly hold the very same attributes. */
    const struct ad *previous;
    uint32_t previous_id;
    ARRAY(struct finding) findings;
};

struct autoclusters *autoclusters_create(void)
{
    return memory_allocate(1, sizeof(struct autoclusters));
}

static void free_signature(struct signature *signature)
{
    free(signature->text);
    free(signature);
}

static void forget_signatures(struct autoclusters *autoclusters)
{
    HASH_DESTROY(autoclusters->signatures, free_signature);
    ad_release(autoclusters->previous);
    autoclusters->previous = NULL;
}

void autoclusters_destroy(struct autoclusters *autoclusters)
{
    if (!autoclusters) {
        return;
    }
    forget_signatures(autoclusters);
    ARRAY_FREE(autoclusters->significant);
    ARRAY_FREE(autoclusters->removed);
    ARRAY_FREE(autoclusters->findings);
    free(autoclusters);
}

static bool add_significant(struct autoclusters *autoclusters, const char *list)
{
    size_t count_before = autoclusters->significant.count;
    word_list names = {0};
    word_list_split(&names, list);
    ARRAY_EACH (name, names) {
        if (!word_list_contains(&autoclusters->significant, *name) &&
            !word_list_contains(&autoclusters->removed, *name)) {
            ARRAY_PUSH(autoclusters->significant, *name);
        }
    }
    ARRAY_FREE(names);
    bool grew = autoclusters->significant.count > count_before;
    if (grew) {
        forget_signatures(autoclusters);
    }
    return grew;
}

bool autoclusters_configure(struct autoclusters *autoclusters, const struct ad *settings)
{
    const char *fixed = setting_text(settings, "SIGNIFICANT_ATTRIBUTES");
    autoclusters->ignores_negotiators = fixed != NULL;
    autoclusters->removed.count = 0;
    bool changed = add_significant(autoclusters, ALWAYS_SIGNIFICANT);
    word_list_split(&autoclusters->removed,
                    setting_text(settings, "REMOVE_SIGNIFICANT_ATTRIBUTES"));
    changed |= add_significant(autoclusters, fixed);
    changed |= add_significant(autoclusters, setting_text(settings, "ADD_SIGNIFICANT_ATTRIBUTES"));
    return changed;
}

bool autoclusters_learn(struct autoclusters *autoclusters, const char *negotiator_list)
{
    return !autoclusters->ignores_negotiators && add_significant(autoclusters, negotiator_list);
}

static void look_up(struct autoclusters *autoclusters, const struct ad *job,
                    const struct name *name)
{
    ARRAY_EACH (finding, autoclusters->findings) {
        if (finding->name->key == name->key) {
            return;
        }
    }
    ARRAY_PUSH(autoclusters->findings, (struct finding){name, ad_find(job, name)});
}

static void look_up_references(struct autoclusters *autoclusters, const struct ad *job,
                               const struct expression *expression)
{
    size_t count = 0;
    const struct reference *references = expression_references(expression, &count);
    for (size_t i = 0; i < count; i++) {
        if (references[i].scope != REFERENCE_TARGET &&
            !word_list_contains(&autoclusters->removed, references[i].name->text)) {
            look_up(autoclusters, job, references[i].name);
        }
    }
}

static void write_signature(struct autoclusters *autoclusters, const struct ad *job,
                            struct text *out)
{
    autoclusters->findings.count = 0;
    ARRAY_EACH (name, autoclusters->significant) {
        look_up(autoclusters, job, name_intern(*name));
    }
    for (size_t i = 0; i < autoclusters->findings.count; i++) {
        const struct attribute *attribute = autoclusters->findings.items[i].attribute;
        if (attribute) {
            attribute_unparse(attribute, out);
        }
        if (attribute && attribute->expression) {
            look_up_references(autoclusters, job, attribute->expression);
        }
        text_append_character(out, '\n');
    }
}

static bool is_like_previous(const struct autoclusters *autoclusters, const struct ad *job)
{
    if (!autoclusters->previous) {
        return false;
    }
    ARRAY_EACH (finding, autoclusters->findings) {
        if (ad_find(job, finding->name) != finding->attribute) {
            return false;
        }
    }
    return true;
}

uint32_t autocluster_of(struct autoclusters *autoclusters, const struct ad *job)
{
    if (is_like_previous(autoclusters, job)) {
        return autoclusters->previous_id;
    }
    struct text text = {0};
    write_signature(autoclusters, job, &text);
    struct signature *signature = NULL;
    HASH_FIND(hh, autoclusters->signatures, text_string(&text), text.length, signature);
    if (!signature) {
        signature = memory_allocate(1, sizeof *signature);
        signature->text = memory_copy_string(text_string(&text));
        signature->id = ++autoclusters->last_id;
        HASH_ADD_KEYPTR(hh, autoclusters->signatures, signature->text, text.length, signature);
    }
    text_free(&text);
    ad_release(autoclusters->previous);
    autoclusters->previous = ad_retain(job);
    autoclusters->previous_id = signature->id;
    return signature->id;
}
