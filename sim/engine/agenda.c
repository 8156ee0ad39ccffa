#include "sim/engine/agenda.h"

static bool is_earlier(const struct appointment *one, const struct appointment *other)
{
    if (one->at_us != other->at_us) {
        return one->at_us < other->at_us;
    }
    return one->sender != other->sender ? one->sender < other->sender
                                        : one->sequence < other->sequence;
}

void agenda_add(struct agenda *agenda, struct event event)
{
    struct appointment added = {event.at_us, event.sender, ++agenda->last_sequence,
                                memory_resize(NULL, 1, sizeof event)};
    *added.event = event;
    ARRAY_PUSH(agenda->heap, added);
    struct appointment *heap = agenda->heap.items;
    size_t place = agenda->heap.count - 1;
    for (; place && is_earlier(&added, &heap[(place - 1) / 2]); place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = added;
}

vtime_us agenda_next_time(const struct agenda *agenda)
{
    return agenda->heap.count ? agenda->heap.items[0].at_us : VTIME_NEVER;
}

const struct event *agenda_peek(const struct agenda *agenda)
{
    return agenda->heap.items[0].event;
}

struct event agenda_take(struct agenda *agenda)
{
    struct appointment *heap = agenda->heap.items;
    struct event first = *heap[0].event;
    free(heap[0].event);
    size_t count = --agenda->heap.count;
    struct appointment moved = heap[count];
    size_t place = 0;
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && is_earlier(&heap[child + 1], &heap[child]);
        if (!is_earlier(&heap[child], &moved)) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = moved;
    return first;
}

void agenda_free(struct agenda *agenda)
{
    ARRAY_EACH (appointment, agenda->heap) {
        mail_destroy(appointment->event->mail);
        free(appointment->event);
    }
    ARRAY_FREE(agenda->heap);
}
