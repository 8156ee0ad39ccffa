/* References to attributes that no ad has. A site can add any attribute, so unless a scenario shows
 * every ad, an unknown name is a finding only with some further sign of a mistake. */
#include "proto/base/spelling.h"
#include "proto/classad/term.h"
#include "sim/check/state.h"

static const char *const SIDE_NAMES[] = {[SIDE_SLOT] = "slot", [SIDE_JOB] = "job"};

/* Names that people expect HTCondor to provide. In a rule that is to protect a group, a
 * guard only hides that it protects nobody. */
static const char GROUP_GUESSES[] = "GROUP_NAME GROUP_NAMES ACCOUNTING_GROUP";
static const char GROUP_REMEDY[] =
    "A claimed slot has AccountingGroup and RemoteGroup, a partitionable slot has "
    "ChildAccountingGroup, and a job has AcctGroup.";

struct inspection {
    struct check *check;
    const struct formula *formula;
    struct name_set guarded; /* The expression allows for these being undefined. */
    struct name_set foreign; /* These may be looked up in ads that we know nothing of. */
};

static bool is_identity_test(const struct term *term)
{
    for (size_t i = 1; term->kind == TERM_CHAIN && i < term->count; i++) {
        uint8_t operation = term->children[i].joined_by;
        if (operation == OPERATION_IS || operation == OPERATION_ISNT) {
            return true;
        }
    }
    return false;
}

static bool guards_child(const struct term *term, size_t index)
{
    bool gives_default =
        term->kind == TERM_DEFAULT || (term->kind == TERM_CONDITIONAL && term->count == 2);
    return (gives_default && index == 0) || is_identity_test(term) ||
           (term->kind == TERM_CALL && name_fits(term->name->text, "is[A-Z]*"));
}

static bool changes_scope(const struct term *term)
{
    return term->kind == TERM_RECORD ||
           (term->kind == TERM_CALL &&
            name_fits(term->name->text, "evalInEachContext countMatches unparse unresolved"));
}

static void survey(struct inspection *inspection, const struct term *term, bool is_guarded,
                   bool is_foreign)
{
    if (term->kind == TERM_NAME || term->kind == TERM_SELECTION) {
        if (is_foreign || term->word != WORD_NONE || term->is_quoted) {
            name_set_add(&inspection->foreign, term->name->text);
        } else if (is_guarded) {
            name_set_add(&inspection->guarded, term->name->text);
        }
    } else if (term->kind == TERM_LITERAL && term->literal.type == VALUE_STRING && is_guarded) {
        name_set_add(&inspection->guarded, term->literal.string); /* As in TARGET["Name"]. */
    }
    for (size_t i = 0; i < term->count; i++) {
        survey(inspection, &term->children[i], is_guarded || guards_child(term, i),
               is_foreign || changes_scope(term));
    }
}

static bool may_have(const struct check *check, enum side side, const char *name)
{
    return side == SIDE_OTHER || is_standard_attribute(side, name) ||
           name_set_has(&check->populations[side].attributes, name);
}

static void offer_all(struct suggestion *suggestion, const struct name_set *names)
{
    ARRAY_EACH (name, names->members) {
        suggestion_offer(suggestion, *name);
    }
}

/* Names of one pattern, such as Rack1 and Rack2 or HasGCC and HasICC, are close by design, as is
 * the CONDOR_VERSION of glideins. */
static bool is_slip(const struct suggestion *suggestion)
{
    const char *typed = suggestion->typed;
    return suggestion->best && suggestion->distance == 1 && strlen(typed) >= 4 &&
           !strpbrk(typed, "0123456789") && !name_fits(typed, "Has* Is* Want* CONDOR_*");
}

struct verdict {
    const char *remedy;
    bool is_sure; /* Whatever guards the reference, and whatever ads we cannot see. */
};

static struct verdict judge(const struct inspection *inspection, const struct reference *reference,
                            const enum side sides[2])
{
    const struct check *check = inspection->check;
    const struct formula *formula = inspection->formula;
    const char *name = reference->name->text;
    if (name_fits(name, GROUP_GUESSES)) {
        return (struct verdict){GROUP_REMEDY, name_fits(formula->name, "*PREEMPTION_* *DEFRAG_*")};
    }
    enum side opposite = reference->scope == REFERENCE_MY ? formula->target : formula->my;
    if (reference->scope != REFERENCE_BARE && opposite != SIDE_OTHER &&
        may_have(check, opposite, name)) {
        return (struct verdict){
            string_format("It belongs to the %s: here that is %s.%.100s.", SIDE_NAMES[opposite],
                          reference->scope == REFERENCE_MY ? "TARGET" : "MY", name),
            opposite == SIDE_SLOT && is_standard_attribute(SIDE_SLOT, name)};
    }
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < 2; i++) {
        offer_all(&suggestion, &check->populations[sides[i]].attributes);
        offer_all(&suggestion, standard_attributes(sides[i]));
    }
    if (is_slip(&suggestion)) {
        return (struct verdict){string_format("Did you mean %s?", suggestion.best), true};
    }
    if (formula->is_custom_attribute && formula->expression->root.kind == TERM_NAME) {
        return (struct verdict){"If it is meant as text, put it in double quotes.", true};
    }
    if (name_set_has(&check->defined, name)) {
        return (struct verdict){
            string_format("It is a macro: write $(%.100s), or advertise it, with STARTD_ATTRS on a "
                          "machine or a + in a submit file.",
                          name),
            false};
    }
    return (struct verdict){
        suggestion.best ? string_format("Did you mean %s?", suggestion.best)
                        : "Advertise it with STARTD_ATTRS on a machine or +Name in a submit "
                          "file. If it is meant as text, put it in double quotes.",
        false};
}

static void check_reference(struct inspection *inspection, const struct reference *reference)
{
    struct check *check = inspection->check;
    const struct formula *formula = inspection->formula;
    const char *name = reference->name->text;
    const enum side sides[2] = {reference->scope == REFERENCE_TARGET ? formula->target
                                                                     : formula->my,
                                reference->scope == REFERENCE_MY ? formula->my : formula->target};
    if (name_set_has(&inspection->foreign, name) || may_have(check, sides[0], name) ||
        may_have(check, sides[1], name)) {
        return;
    }
    bool sees_all =
        check->populations[sides[0]].is_complete && check->populations[sides[1]].is_complete;
    struct verdict verdict = judge(inspection, reference, sides);
    if (verdict.is_sure || (sees_all && !name_set_has(&inspection->guarded, name))) {
        const char *ads = sides[0] == sides[1] ? SIDE_NAMES[sides[0]] : "slot or job";
        check_report(check, "unknown-attribute", formula_place(formula, name), verdict.remedy,
                     sees_all ? "%.100s refers to %.100s, which no %s has, so it is undefined"
                              : "%.100s refers to %.100s, which HTCondor gives no %s; it is "
                                "undefined unless your site adds it",
                     formula->name, name, ads);
    }
}

void check_attributes(struct check *check, const struct formula *formula)
{
    struct inspection inspection = {.check = check, .formula = formula};
    survey(&inspection, &formula->expression->root, false, false);
    size_t count = 0;
    const struct reference *references = expression_references(formula->expression, &count);
    for (size_t i = 0; i < count; i++) {
        check_reference(&inspection, &references[i]);
    }
    name_set_free(&inspection.guarded);
    name_set_free(&inspection.foreign);
}
