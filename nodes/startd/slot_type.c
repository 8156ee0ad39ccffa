#include "nodes/startd/slot_type.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

static const char BLANKS[] = " \t\r\n";
static const char UNITS[] = "kmgtp";

/* Where a name leads, other than to a resource. */
enum {
    SWAP = MOST_RESOURCES,
    UNKNOWN_RESOURCE,
};

struct share {
    enum {
        SHARE_UNSET,
        SHARE_AUTO,
        SHARE_FRACTION,
        SHARE_ABSOLUTE,
    } kind;
    double number;
    int unit; /* 1 for K, 2 for M and so on; 0 for the resource's own. */
};

static char *trimmed(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length && strchr(BLANKS, text[length - 1])) {
        text[--length] = '\0';
    }
    return text;
}

/* SHARE_UNSET if the text is no amount. */
static struct share parse_share(const char *text)
{
    if (strcasecmp(text, "auto") == 0 || strcasecmp(text, "automatic") == 0) {
        return (struct share){.kind = SHARE_AUTO};
    }
    char *end = NULL;
    struct share share = {.kind = SHARE_ABSOLUTE, .number = strtod(text, &end)};
    bool has_number = end > text;
    end += strspn(end, BLANKS);
    const char *unit = *end ? strchr(UNITS, tolower((unsigned char)*end)) : NULL;
    if (*end == '%' || *end == '/') {
        share.kind = SHARE_FRACTION;
        share.number /= *end == '%' ? 100 : strtod(end + 1, NULL);
    } else if (unit) {
        share.unit = (int)(unit - UNITS) + 1;
    }
    bool is_amount = has_number && isfinite(share.number) && share.number >= 0;
    return is_amount ? share : (struct share){.kind = SHARE_UNSET};
}

/* A custom resource needs its whole name; a standard one may be cut short anywhere. */
static size_t resource_named(const struct resource_set *set, const char *name)
{
    static const struct {
        const char *name;
        size_t resource;
    } STANDARD[] = {{"cpus", RESOURCE_CPUS}, {"ram", RESOURCE_MEMORY}, {"memory", RESOURCE_MEMORY},
                    {"swap", SWAP},          {"virtualmemory", SWAP},  {"disk", RESOURCE_DISK}};
    for (size_t i = FIRST_CUSTOM_RESOURCE; i < set->count; i++) {
        if (strcasecmp(name, set->items[i].name->text) == 0) {
            return i;
        }
    }
    for (size_t i = 0; i < COUNT_OF(STANDARD); i++) {
        if (strncasecmp(name, STANDARD[i].name, strlen(name)) == 0) {
            return STANDARD[i].resource;
        }
    }
    return UNKNOWN_RESOURCE;
}

static double amount_of(struct share share, size_t resource, double total)
{
    static const double LEAST[FIRST_CUSTOM_RESOURCE] = {1, 1, 1024};
    static const int OWN_UNIT[FIRST_CUSTOM_RESOURCE] = {[RESOURCE_MEMORY] = 2, [RESOURCE_DISK] = 1};
    if (share.kind == SHARE_UNSET || share.kind == SHARE_AUTO) {
        return AUTO_AMOUNT;
    }
    double amount = share.kind == SHARE_FRACTION ? share.number * total : share.number;
    if (resource >= FIRST_CUSTOM_RESOURCE) {
        return amount;
    }
    if (resource != RESOURCE_CPUS) {
        amount = floor(amount) * pow(1024, fmax(0, share.unit - OWN_UNIT[resource]));
    }
    return fmax(amount, LEAST[resource]);
}

struct description {
    struct share named[UNKNOWN_RESOURCE + 1];
    struct share others;
};

/* Returns what is wrong with the item, or NULL. */
static const char *read_item(const struct resource_set *set, char *item, struct description *out)
{
    char *equals = strchr(item, '=');
    if (!equals) {
        out->others = parse_share(item);
        bool is_share = out->others.kind == SHARE_AUTO || out->others.kind == SHARE_FRACTION;
        return is_share ? NULL : "is neither NAME=AMOUNT nor a share";
    }
    *equals = '\0';
    if (strchr(equals + 1, ':')) {
        return "has a constraint on devices, which flocksim does not model";
    }
    size_t resource = resource_named(set, trimmed(item));
    struct share share = out->named[resource] = parse_share(trimmed(equals + 1));
    if (share.kind == SHARE_UNSET) {
        return "has no amount that flocksim can read";
    }
    /* A share of what this machine lacks is allowed, so that one file can serve many machines. */
    bool lacking = resource == UNKNOWN_RESOURCE && share.kind == SHARE_ABSOLUTE && share.number > 0;
    return lacking ? "is not a resource of this machine" : NULL;
}

bool slot_type_read(struct node *node, const struct inventory *inventory, const char *knob,
                    struct amounts *size)
{
    const char *text = setting_text(node->settings, knob);
    char *list = memory_copy_string(text ? text : "");
    const char *separators = strchr(list, '\n') ? "\n" : strchr(list, ',') ? "," : BLANKS;
    struct description description = {0};
    const char *fault = NULL;
    for (char *rest = list, *item = NULL; !fault && (item = strsep(&rest, separators));) {
        item = trimmed(item);
        fault = *item ? read_item(inventory->set, item, &description) : NULL;
        if (fault) {
            node_refuse(node, knob, "Write it like: cpus=2, memory=25%, disk=auto",
                        "\"%s\" in %s on %s %s", item, knob, node->host, fault);
        }
    }
    free(list);
    for (size_t i = 0; i < inventory->set->count; i++) {
        struct share share = description.named[i];
        size->of[i] = amount_of(share.kind == SHARE_UNSET ? description.others : share, i,
                                inventory->totals.of[i]);
    }
    return !fault;
}
