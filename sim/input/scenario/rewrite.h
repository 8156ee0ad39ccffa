/* Changing a document, and writing it out with the user's comments and layout.
 *
 * Items never change. Each function makes a new one, in `arena`, that shares the unchanged parts
 * and remembers where the old one stood. */
#pragma once

#include "sim/input/scenario/document.h"

const struct item *item_of_text(struct arena *arena, const char *text, enum text_style style);
/* An empty list or mapping. */
const struct item *item_in_brackets(struct arena *arena, enum item_kind kind);

/* Sets a key, in any letter case, or adds it. `mapping` may be ITEM_NOTHING. */
const struct item *item_with_key(struct arena *arena, const struct item *mapping, const char *key,
                                 const struct item *value);
/* Puts `count` fields in the place of the one at `index`, or at the end if that is the count. */
const struct item *item_with_fields(struct arena *arena, const struct item *collection,
                                    size_t index, const struct field *fields, size_t count);
const struct item *item_with_value(struct arena *arena, const struct item *collection, size_t index,
                                   const struct item *value);

/* Appends YAML for `root`, a changed copy of the document's. What did not change is kept as it was
 * written, unless the result would then read differently, as with a changed anchor.
 * Fails if some text is not UTF-8. */
bool document_rewrite(const struct document *document, const struct item *root, struct text *out);
