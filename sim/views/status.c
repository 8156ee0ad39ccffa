#include "sim/views/status.h"

#include "nodes/knob/address.h"
#include "sim/views/directory.h"
#include "sim/views/facts.h"

#include <strings.h>

static bool is_named(const struct ad *ad, const void *context)
{
    const word_list *subjects = context;
    ARRAY_EACH (subject, *subjects) {
        if (strcasecmp(*subject, fact_text(ad, "Name", "")) == 0 ||
            (!strchr(*subject, '@') &&
             address_names_host(*subject, fact_text(ad, "Machine", "")))) {
            return true;
        }
    }
    return !subjects->count;
}

static bool is_chosen_slot(const struct ad *slot, const void *context)
{
    const struct status_choice *choice = context;
    const char *state = fact_text(slot, "State", "");
    bool is_available = strcmp(state, "Unclaimed") == 0 && fact_number(slot, "Cpus") > 0 &&
                        fact_number(slot, "Memory") > 0;
    bool is_claimed = strcmp(state, "Claimed") == 0 ||
                      (choice->compact && fact_number(slot, "NumDynamicSlots") > 0);
    return (!choice->only_available || is_available) &&
           (choice->columns != SLOTS_CLAIMED || is_claimed) &&
           !(choice->compact && fact_integer(slot, "DynamicSlot"));
}

static void print_table(const ad_list *ads, struct status_choice choice, FILE *stream)
{
    if (choice.type != ADS_OF_SLOTS) {
        daemon_table_print(ads, choice.type, stream);
    } else if (choice.compact) {
        machine_table_print(ads, choice.columns, stream);
    } else {
        slot_table_print(ads, choice.columns, stream);
    }
}

void status_print_ads(ad_list *ads, int64_t unix_time, struct view *view,
                      struct status_choice choice)
{
    ad_list_filter(ads, is_named, &view->subjects);
    if (choice.type == ADS_OF_SLOTS) {
        ad_list_filter(ads, is_chosen_slot, &choice);
    }
    view_select(view, unix_time, ads);
    if (view->form != FORM_TABLE) {
        view_print_ads(view, unix_time, ads);
    } else if (ads->count) {
        if (!view->only_totals) {
            print_table(ads, choice, view->stream);
        }
        status_totals_print(ads, choice, view->stream);
    }
}

bool status_print(const struct moment *moment, struct view *view, struct status_choice choice,
                  struct error *error)
{
    size_t collector = 0;
    if (!collector_chosen(moment, view->pool, &collector, &view->notes, error)) {
        return false;
    }
    ad_list ads = {0};
    pool_ads_gather(moment, collector, choice.type, &ads);
    status_print_ads(&ads, moment_unix_time(moment, moment->at_us), view, choice);
    if (!ads.count) {
        warnings_format(&view->notes, NOWHERE, "the collector on %s has no such ad",
                        moment->scenario->hosts.items[collector].name);
    }
    ad_list_free(&ads);
    return true;
}
