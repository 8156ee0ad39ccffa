#include "sim/fix/brackets.h"

#include "nodes/knob/knob.h"
#include "proto/classad/term.h"

bool needs_brackets(const char *text, const char *sign)
{
    const struct expression *expression = knob_expression(text);
    if (!expression) {
        return true;
    }
    const struct term *root = &expression->root;
    enum operation next = strcmp(sign, "&&") == 0 ? OPERATION_AND : OPERATION_PLUS;
    if (root->kind == TERM_CHAIN) {
        return operation_syntax[root->children[1].joined_by].precedence <
               operation_syntax[next].precedence;
    }
    return root->kind == TERM_CONDITIONAL || root->kind == TERM_DEFAULT;
}
