#include "sim/engine/agenda.h"

#define SOON_US (10 * SECOND_US)

/* Of each place in a heap. More than two make it shallower, and each level is a cache miss. */
static const size_t CHILDREN = 4;

static bool is_earlier(const struct appointment *one, const struct appointment *other)
{
    if (one->at_us != other->at_us) {
        return one->at_us < other->at_us;
    }
    return one->sender != other->sender ? one->sender < other->sender
                                        : one->sequence < other->sequence;
}

static void push(appointment_heap *appointments, struct appointment added)
{
    ARRAY_PUSH(*appointments, added);
    struct appointment *heap = appointments->items;
    size_t place = appointments->count - 1;
    for (; place && is_earlier(&added, &heap[(place - 1) / CHILDREN]);
         place = (place - 1) / CHILDREN) {
        heap[place] = heap[(place - 1) / CHILDREN];
    }
    heap[place] = added;
}

static void remove_first(appointment_heap *appointments)
{
    struct appointment *heap = appointments->items;
    size_t count = --appointments->count;
    struct appointment moved = heap[count];
    size_t place = 0;
    for (size_t first = 1; first < count; first = CHILDREN * place + 1) {
        size_t child = first;
        for (size_t other = first; other < first + CHILDREN && other < count; other++) {
            PREFETCH(CHILDREN * other + 1 < count ? &heap[CHILDREN * other + 1] : NULL);
            child = is_earlier(&heap[other], &heap[child]) ? other : child;
        }
        if (!is_earlier(&heap[child], &moved)) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = moved;
}

void agenda_add(struct agenda *agenda, struct event event)
{
    struct appointment added = {event.at_us, event.sender, ++agenda->last_sequence,
                                memory_resize(NULL, 1, sizeof event)};
    *added.event = event;
    push(event.at_us < agenda->now_us + SOON_US ? &agenda->soon : &agenda->later, added);
}

static bool first_is_soon(const struct agenda *agenda)
{
    return !agenda->later.count ||
           (agenda->soon.count && is_earlier(agenda->soon.items, agenda->later.items));
}

vtime_us agenda_next_time(const struct agenda *agenda)
{
    const appointment_heap *heap = first_is_soon(agenda) ? &agenda->soon : &agenda->later;
    return heap->count ? heap->items[0].at_us : VTIME_NEVER;
}

const struct event *agenda_peek(const struct agenda *agenda)
{
    return (first_is_soon(agenda) ? agenda->soon : agenda->later).items[0].event;
}

struct event agenda_take(struct agenda *agenda)
{
    appointment_heap *heap = first_is_soon(agenda) ? &agenda->soon : &agenda->later;
    struct event *taken = heap->items[0].event;
    remove_first(heap);
    PREFETCH(heap->items[0].event);
    struct event first = *taken;
    free(taken);
    agenda->now_us = first.at_us;
    return first;
}

static void free_heap(appointment_heap *heap)
{
    ARRAY_EACH (appointment, *heap) {
        mail_destroy(appointment->event->mail);
        free(appointment->event);
    }
    ARRAY_FREE(*heap);
}

void agenda_free(struct agenda *agenda)
{
    free_heap(&agenda->soon);
    free_heap(&agenda->later);
}
