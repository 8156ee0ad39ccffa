/* Reading the shell's lines: from a terminal with editing, history and completion, or from a pipe
 * or a file. */
#pragma once

#include "proto/base/word_list.h"

/* Appends every word that may follow the words before; the prompt picks those that fit what has
 * been typed. */
typedef void completer(void *context, const word_list *before, const char *typed,
                       word_list *candidates);

struct prompt;

struct prompt *prompt_create(completer *complete, void *context);
void prompt_destroy(struct prompt *prompt);
bool prompt_is_interactive(const struct prompt *prompt);

/* The next line, without its end; valid until the next call. NULL at the end of the input. Ctrl-C
 * gives an empty one. */
const char *prompt_read(struct prompt *prompt, const char *label);
