#include "sim/input/scenario/emit.h"

#include <yaml.h>

void lines_indent(const char *text, int indentation, struct text *out)
{
    size_t length = strlen(text);
    while (length && text[length - 1] == '\n') {
        length--;
    }
    for (size_t i = 0; i < length; i++) {
        text_append_character(out, text[i]);
        if (text[i] == '\n' && text[i + 1] != '\n') {
            text_format(out, "%*s", indentation, "");
        }
    }
}

static void send(yaml_emitter_t *emitter, int made, yaml_event_t *event)
{
    if (!made || !yaml_emitter_emit(emitter, event)) {
        memory_exhausted();
    }
}

static void send_text(yaml_emitter_t *emitter, const char *text, enum text_style style)
{
    static const yaml_scalar_style_t STYLES[] = {
        [STYLE_PLAIN] = YAML_PLAIN_SCALAR_STYLE,
        [STYLE_QUOTED] = YAML_DOUBLE_QUOTED_SCALAR_STYLE,
        [STYLE_LITERAL] = YAML_LITERAL_SCALAR_STYLE,
        [STYLE_FOLDED] = YAML_LITERAL_SCALAR_STYLE,
    };
    size_t length = strlen(text);
    while (length > 1 && text[length - 1] == '\n' && text[length - 2] == '\n') {
        length--;
    }
    yaml_event_t event;
    if (yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, (int)length,
                                     true, true, STYLES[style])) {
        send(emitter, true, &event);
    } else {
        send_text(emitter, "~", STYLE_PLAIN);
    }
}

static bool holds_block(const struct item *item)
{
    ARRAY_EACH (field, item->fields) {
        if (holds_block(field->value)) {
            return true;
        }
    }
    return item->style == STYLE_LITERAL || item->style == STYLE_FOLDED;
}

static void send_item(yaml_emitter_t *emitter, const struct item *item)
{
    if (item->kind == ITEM_NOTHING || item->kind == ITEM_TEXT) {
        send_text(emitter, item->kind == ITEM_TEXT ? item->text : "~", item->style);
        return;
    }
    bool is_list = item->kind == ITEM_LIST;
    bool flows = item->in_brackets && !holds_block(item);
    yaml_event_t event;
    send(emitter,
         is_list ? yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
                                                        flows ? YAML_FLOW_SEQUENCE_STYLE
                                                              : YAML_BLOCK_SEQUENCE_STYLE)
                 : yaml_mapping_start_event_initialize(&event, NULL, NULL, true,
                                                       flows ? YAML_FLOW_MAPPING_STYLE
                                                             : YAML_BLOCK_MAPPING_STYLE),
         &event);
    ARRAY_EACH (field, item->fields) {
        if (!is_list) {
            send_text(emitter, field->key, STYLE_PLAIN);
        }
        send_item(emitter, field->value);
    }
    send(emitter,
         is_list ? yaml_sequence_end_event_initialize(&event)
                 : yaml_mapping_end_event_initialize(&event),
         &event);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libyaml fixes the signature. */
static int gather(void *text, unsigned char *bytes, size_t length)
{
    text_append_bytes(text, (const char *)bytes, length);
    return true;
}

void item_emit(const struct item *item, int indentation, struct text *out)
{
    yaml_emitter_t emitter;
    if (!yaml_emitter_initialize(&emitter)) {
        memory_exhausted();
    }
    struct text yaml = {0};
    yaml_emitter_set_output(&emitter, gather, &yaml);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    yaml_event_t event;
    send(&emitter, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING), &event);
    send(&emitter, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true), &event);
    send_item(&emitter, item);
    send(&emitter, yaml_document_end_event_initialize(&event, true), &event);
    yaml_emitter_delete(&emitter);
    lines_indent(text_string(&yaml), indentation, out);
    text_free(&yaml);
}
