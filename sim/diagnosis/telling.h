/* Diagnoses and stories, for people and as JSON. */
#pragma once

#include "sim/diagnosis/diagnosis.h"
#include "sim/diagnosis/story.h"

#include <jansson.h>
#include <stdio.h>

void diagnosis_print(const struct diagnosis *diagnosis, FILE *stream);
json_t *diagnosis_json(const struct diagnosis *diagnosis);
void story_print(const struct story *story, FILE *stream);
json_t *story_json(const struct story *story);

/* ---- What both are made of ---- */

/* Wraps users' text safely. The first line starts with `lead`, and later ones line up after it. */
void print_paragraph(const char *lead, const char *text, FILE *stream);
void print_settings(const char *indent, const setting_list *settings, FILE *stream);
json_t *settings_json(const setting_list *settings);
json_t *sentences_json(const word_list *sentences);
json_t *note_json(const struct note *note);
