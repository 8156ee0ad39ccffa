/* Where each host stands: by an attribute of its slots, or else by its domain. */
#include "sim/input/import/steps.h"

#include "proto/base/spelling.h"

#include <strings.h>

enum {
    MOST_DOMAINS = 100 /* Past this, as with glideins, only the last two labels count. */
};

static const char *realm_named(struct survey *survey, const char *name)
{
    char *fit =
        memory_copy_string(*skip_blanks(name) ? span_intern(span_trim(span_of(name))) : "LOCAL");
    for (char *unfit = fit; (unfit = strpbrk(unfit, "\"\\,@"));) {
        *unfit = '_';
    }
    name_set_add(&survey->realms, fit);
    const char *realm = survey->realms.members.items[name_set_position(&survey->realms, fit) - 1];
    free(fit);
    disguise_words(survey->disguise, realm, ROLE_SITE);
    return string_intern(realm);
}

static const char *realm_domain(const struct host *host, bool is_coarse)
{
    const char *domain = domain_of(host);
    for (const char *dot = NULL;
         is_coarse && (dot = strchr(domain, '.')) != strrchr(domain, '.');) {
        domain = dot + 1;
    }
    return domain;
}

static const char *stated_realm(const struct survey *survey, const struct host *host)
{
    const char *attribute = survey->request->realm_attribute;
    const struct trait_value *value =
        attribute ? traits_find(host->slots.items[0]->traits, name_intern(attribute)) : NULL;
    if (!value || value->literal.type == VALUE_UNDEFINED) {
        return NULL;
    }
    return value_to_string(value->literal, value->text);
}

/* The commonest realm of the machines in the host's domain, or else of those in its pool. */
static const char *realm_of_neighbours(struct survey *survey, const struct host *host)
{
    struct word_map by_domain = {0};
    struct word_map by_pool = {0};
    ARRAY_EACH (each, survey->hosts) {
        const struct host *other = *each;
        if (other->slots.count && strcasecmp(domain_of(other), domain_of(host)) == 0) {
            word_map_entry(&by_domain, other->realm)->count++;
        } else if (other->slots.count && other->pool == host->pool) {
            word_map_entry(&by_pool, other->realm)->count++;
        }
    }
    const char *realm = word_map_commonest(by_domain.entries.count ? &by_domain : &by_pool);
    if (realm && (by_domain.entries.count ? by_domain : by_pool).entries.count > 1) {
        note_name(survey, NOTE_ASSUMED, "The realm of ", shown_host(survey, host),
                  " is that of most of its neighbours. If that is wrong, edit `realm`.");
    }
    word_map_free(&by_domain);
    word_map_free(&by_pool);
    return realm;
}

static bool refuse_attribute(struct survey *survey)
{
    const char *attribute = survey->request->realm_attribute;
    struct suggestion suggestion = {.typed = attribute};
    ARRAY_EACH (host, survey->hosts) {
        const struct traits *traits = (*host)->slots.count ? (*host)->slots.items[0]->traits : NULL;
        for (size_t i = 0; traits && i < traits->count; i++) {
            suggestion_offer(&suggestion, traits->items[i].name->text);
        }
    }
    error_set(survey->error, NOWHERE, "--realm-attr: no slot has a value for %s", attribute);
    error_set_remedy(survey->error, "%s%s%s", suggestion.best ? "Did you mean " : "",
                     suggestion.best ? suggestion.best : "Leave the flag out to go by host domains",
                     suggestion.best ? "?" : ".");
    return false;
}

static bool place_machines(struct survey *survey, bool is_coarse)
{
    bool is_stated_anywhere = false;
    bool has_other_realm = false;
    survey->advertises_realm = true;
    ARRAY_EACH (each, survey->hosts) {
        struct host *host = *each;
        if (!host->slots.count) {
            continue;
        }
        const char *stated = stated_realm(survey, host);
        host->realm = realm_named(survey, stated ? stated : realm_domain(host, is_coarse));
        is_stated_anywhere = is_stated_anywhere || stated;
        if (!stated && survey->request->realm_attribute) {
            note_count(survey, NOTE_ASSUMED, "machine",
                       "without the attribute of --realm-attr went by domain instead.");
        }
        ARRAY_EACH (slot, host->slots) {
            const char *advertised = traits_string((*slot)->traits, NAME("Realm"));
            survey->advertises_realm &= advertised == host->realm;
            has_other_realm = has_other_realm || (advertised && advertised != host->realm);
        }
    }
    survey->suggests_realm_attribute = has_other_realm && !survey->request->realm_attribute;
    return !survey->request->realm_attribute || is_stated_anywhere || refuse_attribute(survey);
}

bool realms_assign(struct survey *survey)
{
    struct name_set domains = {0};
    ARRAY_EACH (host, survey->hosts) {
        name_set_add(&domains, (*host)->slots.count ? domain_of(*host) : "");
    }
    bool is_coarse = domains.members.count > MOST_DOMAINS;
    name_set_free(&domains);
    if (!survey->realms.members.count && !place_machines(survey, is_coarse)) {
        return false;
    }
    ARRAY_EACH (each, survey->hosts) {
        struct host *host = *each;
        if (!host->realm) {
            bool goes_by_domain = !survey->request->realm_attribute && *domain_of(host);
            const char *realm = goes_by_domain ? NULL : realm_of_neighbours(survey, host);
            host->realm = realm_named(survey, realm ? realm : realm_domain(host, is_coarse));
        }
    }
    return true;
}
