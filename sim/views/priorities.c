#include "sim/views/priorities.h"

#include "nodes/node/ad_facts.h"
#include "sim/report/phrases.h"
#include "sim/views/directory.h"

#include <strings.h>

static bool negotiator_chosen(const struct moment *moment, struct view *view, const char *name,
                              size_t *negotiator, struct error *error)
{
    const struct scenario *scenario = moment->scenario;
    if (name) {
        return host_chosen(scenario, name, DAEMON_NEGOTIATOR, negotiator, error) &&
               (moment_runs(moment, *negotiator, DAEMON_NEGOTIATOR) ||
                FAIL(error, NOWHERE, "%s runs no negotiator at %s",
                     scenario->hosts.items[*negotiator].name, duration_phrase(moment->at_us)));
    }
    size_t collector = 0;
    if (!collector_chosen(moment, view->pool, &collector, &view->notes, error)) {
        return false;
    }
    bool found = false;
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        if (!moment_runs(moment, host, DAEMON_NEGOTIATOR) ||
            !reports_to(moment, host, DAEMON_NEGOTIATOR, collector)) {
            continue;
        }
        if (found) {
            warnings_format(&view->notes, NOWHERE,
                            "these are the accounts of %s; another negotiator keeps its own: add "
                            "-name %s",
                            scenario->hosts.items[*negotiator].name,
                            scenario->hosts.items[host].name);
        } else {
            *negotiator = host;
            found = true;
        }
    }
    return found || FAIL(error, NOWHERE, "no negotiator runs in the pool of %s at %s",
                         scenario->hosts.items[collector].name, duration_phrase(moment->at_us));
}

static bool is_named(const struct ad *account, const void *context)
{
    const word_list *subjects = context;
    const char *name = ad_text(account, NAME("Name"));
    const char *user = name_intern_bytes(name, strcspn(name, "@"))->text;
    return !subjects->count || word_list_contains(subjects, name) ||
           word_list_contains(subjects, user);
}

/* condor_userprio passes over an account that has no Priority. A group's is not emulated, so it
 * gets the 0 that HTCondor gives it under -grouprollup. */
static void complete_groups(ad_list *accounts)
{
    ARRAY_EACH (account, *accounts) {
        if (!ad_find(*account, NAME("Priority"))) {
            struct ad *completed = ad_create(*account);
            ad_set(completed, NAME("Priority"), REAL_VALUE(0));
            ad_release(*account);
            *account = completed;
        }
    }
}

/* What the real tool prints by default: one ad, with each account's number after its names. */
static const struct ad *all_in_one(const ad_list *accounts, int64_t last_update)
{
    static const char *const LEFT_OUT[] = {"MyType", "NegotiatorName", "LastUpdate"};
    struct ad *all = ad_create(NULL);
    ad_set(all, NAME("LastUpdate"), INTEGER_VALUE(last_update));
    ad_set(all, NAME("NumSubmittors"), INTEGER_VALUE((int64_t)accounts->count));
    attribute_list attributes = {0};
    for (size_t i = 0; i < accounts->count; i++) {
        attributes.count = 0;
        ad_list_attributes(accounts->items[i], &attributes);
        ARRAY_EACH (attribute, attributes) {
            const char *name = (*attribute)->name->text;
            bool is_left_out = false;
            for (size_t j = 0; j < COUNT_OF(LEFT_OUT); j++) {
                is_left_out = is_left_out || strcasecmp(name, LEFT_OUT[j]) == 0;
            }
            if (!is_left_out) {
                ad_set_attribute(all, name_intern(string_format("%s%zu", name, i + 1)), *attribute);
            }
        }
    }
    ARRAY_FREE(attributes);
    return all;
}

bool priorities_print(const struct moment *moment, struct view *view,
                      const struct priority_choice *choice, struct error *error)
{
    size_t negotiator = 0;
    if (!negotiator_chosen(moment, view, choice->negotiator, &negotiator, error)) {
        return false;
    }
    int64_t now = moment_unix_time(moment, moment->at_us);
    ad_list accounts = {0};
    moment_ask_negotiator(moment, negotiator, &accounts);
    if (!accounts.count) {
        error_set_internal(error, "the negotiator gave no accounts, not even the root group's");
        return false;
    }
    int64_t last_update = ad_integer(accounts.items[0], NAME("LastUpdate"));
    complete_groups(&accounts);
    ad_list_filter(&accounts, is_named, &view->subjects);
    view_select(view, now, &accounts);
    if (view->form == FORM_TABLE) {
        priority_table_print(&accounts, last_update, choice, view->stream);
    } else if (view->form == FORM_LONG && !choice->modular && !view->attributes.count) {
        ad_list one = {0};
        ARRAY_PUSH(one, all_in_one(&accounts, last_update));
        view_print_ads(view, now, &one);
        ad_list_free(&one);
    } else {
        view_print_ads(view, now, &accounts);
    }
    ad_list_free(&accounts);
    return true;
}
