#include "sim/diagnosis/machines.h"

#include "nodes/knob/settings.h"
#include "nodes/node/ad_facts.h"
#include "sim/analysis/results.h"

void machines_init(struct machines *machines, const struct scenario *scenario)
{
    *machines = (struct machines){scenario,
                                  memory_allocate(scenario->hosts.count, sizeof *machines->hosts)};
}

void machines_free(struct machines *machines)
{
    for (size_t host = 0; machines->hosts && host < machines->scenario->hosts.count; host++) {
        ARRAY_EACH (slot, machines->hosts[host].slots) {
            ad_release(slot->first_ad);
            ad_release(slot->ad);
            ad_release(slot->emptied_ad);
        }
        ARRAY_FREE(machines->hosts[host].slots);
        for (enum daemon daemon = 0; daemon < DAEMON_COUNT; daemon++) {
            ad_release(machines->hosts[host].settings[daemon]);
        }
    }
    free(machines->hosts);
}

static void take_slot(struct known_host *host, const struct observation *observation)
{
    const Wire__SlotChanged *change = observation->mail->body;
    const struct ad *ad = observation->mail->ads[0];
    if (change->slot_id > host->slots.count) {
        const struct resource_set *set = resource_set_of(ad);
        ARRAY_PUSH(host->slots,
                   (struct known_slot){.host = observation->host,
                                       .name = string_intern(ad_text(ad, NAME("Name"))),
                                       .set = set,
                                       .partitionable = ad_flag(ad, NAME("PartitionableSlot")),
                                       .size = amounts_in_slot(set, ad),
                                       .first_ad = ad_retain(ad)});
    }
    struct known_slot *slot = &host->slots.items[change->slot_id - 1];
    if (!slot->ad || slot->unclaimed != change->unclaimed ||
        ad_integer(slot->ad, NAME("NumDynamicSlots")) != ad_integer(ad, NAME("NumDynamicSlots"))) {
        slot->changed_us = observation->at_us;
    }
    ad_release(slot->ad);
    ad_release(slot->emptied_ad);
    slot->ad = ad_retain(ad);
    slot->emptied_ad = NULL;
    slot->unclaimed = change->unclaimed;
}

void machines_observe(struct machines *machines, const struct observation *observation)
{
    struct known_host *host = &machines->hosts[observation->host];
    if (OBSERVED(observation, slot_changed)) {
        take_slot(host, observation);
    } else if (OBSERVED(observation, boot) || OBSERVED(observation, reconfig)) {
        ad_release(host->settings[observation->daemon]);
        host->settings[observation->daemon] = ad_retain(observation->mail->ads[0]);
        host->running |= DAEMON_BIT(observation->daemon);
    } else if (OBSERVED(observation, stop)) {
        host->running &= ~DAEMON_BIT(observation->daemon);
    } else if (observation->kind == OBSERVED_CRASH) {
        host->running = 0;
    }
}

const struct ad *slot_emptied(struct known_slot *slot)
{
    if (!slot->emptied_ad) {
        struct ad *ad = ad_create(slot->ad);
        amounts_publish(slot->set, &slot->size, ad);
        const struct attribute *devices = ad_find(slot->first_ad, NAME("AvailableGPUs"));
        if (devices) {
            ad_set_attribute(ad, devices->name, devices);
        }
        slot->emptied_ad = ad;
    }
    return slot->emptied_ad;
}

bool addresses_overlap(const struct scenario *scenario, const char *one, const char *other)
{
    word_list ones = {0};
    word_list others = {0};
    word_list_split(&ones, one);
    word_list_split(&others, other);
    bool overlap = false;
    ARRAY_EACH (address, ones) {
        const struct scenario_host *host = scenario_find_host(scenario, *address);
        ARRAY_EACH (other_address, others) {
            overlap |= host && host == scenario_find_host(scenario, *other_address);
        }
    }
    ARRAY_FREE(ones);
    ARRAY_FREE(others);
    return overlap;
}

const char *collectors_of(const struct machines *machines, size_t host, enum daemon daemon)
{
    const struct ad *settings = machines->hosts[host].settings[daemon];
    return settings ? setting_text(settings, "COLLECTOR_HOST") : NULL;
}

bool in_same_pool(const struct machines *machines, size_t one_machine, size_t other_machine)
{
    const char *one = collectors_of(machines, one_machine, DAEMON_STARTD);
    const char *other = collectors_of(machines, other_machine, DAEMON_STARTD);
    return (one && other && strcmp(one, other) == 0) ||
           addresses_overlap(machines->scenario, one, other);
}

size_t negotiator_for(const struct machines *machines, const char *collectors)
{
    for (size_t host = 0; host < machines->scenario->hosts.count; host++) {
        if ((machines->hosts[host].running & DAEMON_BIT(DAEMON_NEGOTIATOR)) &&
            addresses_overlap(machines->scenario, collectors,
                              collectors_of(machines, host, DAEMON_NEGOTIATOR))) {
            return host;
        }
    }
    return NO_HOST;
}

const struct host_setup *setup_at(const struct scenario *scenario, size_t host, vtime_us at_us)
{
    const struct host_setup *setup = &scenario->hosts.items[host].setup;
    ARRAY_EACH (event, scenario->events) {
        if (event->kind == EVENT_RECONFIG && event->host == host && event->at_us <= at_us) {
            setup = &event->setup;
        }
    }
    return setup;
}

struct setting_behind knob_behind(const struct scenario *scenario, size_t host, enum daemon daemon,
                                  const char *knob, vtime_us at_us)
{
    const struct host_setup *setup = setup_at(scenario, host, at_us);
    const char *value = setting_text(setup->settings[daemon], knob);
    return (struct setting_behind){
        .name = string_intern(knob),
        .value = string_intern(value ? value : ""),
        .host = name_of_host(scenario, host),
        .origin = config_origin(setup->config, daemon_subsystem(daemon), knob)};
}

static bool joins(const struct scenario_event *event, size_t one_realm, size_t other_realm)
{
    return event->realms[0] == one_realm && event->realms[1] == other_realm;
}

bool event_concerns_link(const struct scenario *scenario, const struct scenario_event *event,
                         size_t one_host, size_t other_host)
{
    size_t one = scenario->hosts.items[one_host].realm;
    size_t other = scenario->hosts.items[other_host].realm;
    return (event->kind == EVENT_PARTITION || event->kind == EVENT_HEAL) &&
           (joins(event, one, other) || joins(event, other, one));
}

bool link_is_cut(const struct scenario *scenario, size_t one_host, size_t other_host,
                 vtime_us at_us)
{
    bool cut = false;
    ARRAY_EACH (event, scenario->events) {
        if (event->at_us <= at_us && event_concerns_link(scenario, event, one_host, other_host)) {
            cut = event->kind == EVENT_PARTITION;
        }
    }
    return cut;
}

size_t host_named(const struct scenario *scenario, const char *name)
{
    return (size_t)(scenario_find_host(scenario, name) - scenario->hosts.items);
}

const char *name_of_host(const struct scenario *scenario, size_t host)
{
    return scenario->hosts.items[host].name;
}
