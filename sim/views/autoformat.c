/* -af: chosen expressions of each ad, on a line. */
#include "sim/views/view.h"

#include "nodes/node/ad_facts.h"
#include "sim/views/sheet.h"

static const char MODIFIERS[] = "jlhVr,tng";

bool autoformat_check(const char *modifiers, struct error *error)
{
    const char *unknown = modifiers + strspn(modifiers, MODIFIERS);
    if (*unknown) {
        error_set(error, NOWHERE, "-af has no modifier \"%s\"", unknown);
        error_set_remedy(error, "It has h (headings), l (labels), j (job id), r (unevaluated), "
                                "V (quoted), t (tabs), n (lines), g (gaps) and a comma.");
    }
    return !*unknown;
}

static bool has(const struct view *view, char modifier)
{
    return strchr(view->modifiers, modifier) != NULL;
}

static const char *separator(const struct view *view)
{
    const char *after = has(view, 'n') ? "\n" : has(view, ',') ? "," : "";
    const char *before = has(view, 't') ? "\t" : has(view, 'g') ? "" : " ";
    return string_format("%s%s", after, before);
}

static void append_unevaluated(const struct typed_expression *field, const struct ad *ad,
                               struct text *out)
{
    size_t count = 0;
    const struct reference *references = expression_references(field->expression, &count);
    if (count != 1 || references->name->key != name_intern(field->text)->key) {
        expression_unparse(field->expression, out);
    } else if (ad_find(ad, references->name)) {
        attribute_unparse(ad_find(ad, references->name), out);
    } else {
        text_append(out, "undefined");
    }
}

static void append_field(const struct view *view, struct evaluator *evaluator,
                         const struct typed_expression *field, const struct ad *ad,
                         struct text *out)
{
    if (has(view, 'l')) {
        text_format(out, "%s = ", field->text);
    }
    if (has(view, 'r')) {
        append_unevaluated(field, ad, out);
        return;
    }
    struct value value = evaluate(evaluator, field->expression, ad, NULL);
    if (value.type == VALUE_STRING && !has(view, 'V')) {
        text_append(out, value.string);
    } else {
        value_unparse(value, out);
    }
}

static void print_lines(const struct view *view, struct evaluator *evaluator, const ad_list *ads)
{
    struct text raw = {0};
    struct text line = {0};
    const char *between = separator(view);
    ARRAY_EACH (ad, *ads) {
        text_truncate(&line, 0);
        text_append(&line, has(view, 'g') ? "\n" : "");
        if (has(view, 'j')) {
            text_format(&line, "%s%lld.%lld%s", has(view, 'l') ? "ID = " : "",
                        (long long)ad_integer(*ad, NAME("ClusterId")),
                        (long long)ad_integer(*ad, NAME("ProcId")), between);
        }
        ARRAY_EACH (field, view->fields) {
            text_truncate(&raw, 0);
            append_field(view, evaluator, field, *ad, &raw);
            text_append(&line, field == view->fields.items ? "" : between);
            text_append_printable(&line, text_string(&raw));
        }
        fprintf(view->stream, "%s\n", text_string(&line));
    }
    text_free(&raw);
    text_free(&line);
}

static void print_columns(const struct view *view, struct evaluator *evaluator, const ad_list *ads)
{
    ARRAY(struct column) columns = {0};
    if (has(view, 'j')) {
        ARRAY_PUSH(columns, (struct column){" ID", .grows = true});
    }
    ARRAY_EACH (field, view->fields) {
        ARRAY_PUSH(columns, (struct column){field->text, .grows = true});
    }
    ARRAY_PUSH(columns, (struct column){0});
    struct sheet sheet = {.columns = columns.items, .separator = separator(view)};
    struct text cell = {0};
    ARRAY_EACH (ad, *ads) {
        if (has(view, 'j')) {
            sheet_add(&sheet, "%4lld.%-3lld", (long long)ad_integer(*ad, NAME("ClusterId")),
                      (long long)ad_integer(*ad, NAME("ProcId")));
        }
        ARRAY_EACH (field, view->fields) {
            text_truncate(&cell, 0);
            append_field(view, evaluator, field, *ad, &cell);
            sheet_add(&sheet, "%s", text_string(&cell));
        }
    }
    sheet_print(&sheet, "", view->stream);
    text_free(&cell);
    ARRAY_FREE(columns);
}

void autoformat_print(const struct view *view, int64_t unix_time, const ad_list *ads)
{
    struct evaluator *evaluator = evaluator_create(0);
    evaluator_set_time(evaluator, unix_time);
    if (has(view, 'h') && ads->count) {
        print_columns(view, evaluator, ads);
    } else {
        print_lines(view, evaluator, ads);
    }
    evaluator_destroy(evaluator);
}
