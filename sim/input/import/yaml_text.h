/* The pieces that a scenario is written from. Each result is interned. */
#pragma once

#include "proto/base/text.h"
#include "proto/base/word_list.h"

#include <stdint.h>

/* Users' text with nothing in it that would end a line of YAML or drive a terminal. */
const char *one_line(const char *text);
/* Likewise, but it keeps its lines. */
const char *some_lines(const char *text);
/* A value for a configuration or submit file, in which no `$(` is taken for a macro. */
const char *without_macros(const char *text);
/* In quotes, if YAML needs them. */
const char *yaml_scalar(const char *text);
/* `90s`, `1h30m` */
const char *yaml_duration(int64_t seconds);
/* `500MB`, `64GB` */
const char *yaml_size(int64_t mib);

/* Appends `key: |` and the lines of `text` below it. */
void yaml_block(struct text *out, int indentation, const char *key, const char *text);
/* Appends a lone item as it is, and several in brackets, on lines that go on at `indentation`. */
void yaml_list(struct text *out, int indentation, const word_list *items);
/* Appends the names as scalars, in order, with each run of numbers as a range: `"n{01..20}.x"`. */
void fold_host_names(const word_list *names, word_list *folded);

/* For sorting words: ignores case, and puts 9 before 10. */
int compare_naturally(const char *one, const char *other);
int compare_words_naturally(const void *one, const void *other);
