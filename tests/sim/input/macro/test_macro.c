/* The macro language. Values are condor_config_val's, except where a test says that we differ. */
#include "tests/support/testing.h"

#include "sim/input/macro/statements.h"

static const char PREAMBLE[] = "N = 7\nX = 2.5\nS = \"a b\"\nL = a, b c,,d\nP = /u/v/w/f.tar.gz\n"
                               "E =\nZ = $(N)*2\n";

struct row {
    const char *given;
    const char *expected;
};

static const char *find_template(void *context, const char *category, const char *name)
{
    (void)context;
    if (strcmp(category, "TEST") != 0 || (name && strcmp(name, "Show") != 0)) {
        return NULL;
    }
    return "R = $(0#)|$(1)|$(2:two)|$(3?)|$(2+)|$(0)\n";
}

/* Any warnings, then the value of R or the error. */
static const char *outcome_of(const char *text)
{
    struct macro_table table = {0};
    struct warnings warnings = {0};
    struct macro_scope scope = {.table = &table};
    struct statement_reader reader = {
        .table = &table, .scope = &scope, .warnings = &warnings, .find_template = find_template};
    struct source source = {.text = text, .start = {"f", 1, 1}};
    struct text value = {0};
    struct text out = {0};
    struct error error;
    bool fine = statements_read(&reader, &source, &error) &&
                macro_expand(&scope, "$(R)", NOWHERE, &value, &error);
    ARRAY_EACH (warning, warnings.list) {
        error_format(warning, "warning", &out);
    }
    if (!fine) {
        error_format(&error, "error", &out);
    }
    const char *outcome = formatted("%s%s", text_string(&out), fine ? text_string(&value) : "");
    text_free(&out);
    text_free(&value);
    warnings_free(&warnings);
    macro_table_free(&table);
    return outcome;
}

static const char *expanded(const char *text)
{
    return outcome_of(formatted("%sR = %s\n", PREAMBLE, text));
}

static void assert_expansions(const struct row *rows, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        assert_string_equal(expanded(rows[index].given), rows[index].expected);
    }
}

static void references_nest_and_odd_ones_are_left_alone(void **state)
{
    (void)state;
    static const struct row ROWS[] = {
        {"$(U:$(V:$(n)))", "7"},  {"$(E:x)", "x"},
        {"$(U:(a*b))", "(a*b)"},  {"$(U:a-b)", "$(U:a-b)"},
        {"$( N)", "$( N)"},       {"$$(N) $$([$(N)])", "$$(N) $$([7])"},
        {"$(DOLLAR)(N)", "$(N)"}, {"$FOO(N) $int(N) $N", "$FOO(N) $int(N) $N"},
        {"$ENV(U:d e)", "d e"},   {"$INT(N", "$INT(N"},
    };
    assert_expansions(ROWS, COUNT_OF(ROWS));
    assert_string_equal(outcome_of("K = B\nA_B = found\nR = $(A_$(K))\n"), "found");
    assert_string_equal(outcome_of("R = 1\nR = $(r)$(R)$(L)\nL = late\n"), "11late");
}

static void functions_compute_and_format(void **state)
{
    (void)state;
    static const struct row ROWS[] = {
        {"$INT(Z)", "14"},
        {"$INT(-2.7) $INT(010) $INT(true)", "-2 10 1"},
        {"$INT(N,a%03d%%)", "a007%"},
        {"$INT(5000000000,%d) $INT(5000000000,%ld)", "705032704 5000000000"},
        {"$REAL(N) $REAL(N,%g) $REAL(1/3.0)", "7 7.0 0.3333333333333333"},
        {"$STRING(S,<%-4s>) $STRING(U)", "<a b > U"},
        {"$EVAL(X) $EVAL(S) $EVAL(U) <$EVAL(L)>", "2.500000000000000E+00 a b undefined <>"},
        {"$CHOICE(2,L) $CHOICE(7-6,a,b) <$CHOICE(1,a, ,b)>", "d b <>"},
        {"$SUBSTR(P,-2) $SUBSTR(P,N,-3) <$SUBSTR(U,1)>", "gz f.tar <>"},
        {"$RANDOM_INTEGER(3,4,5) $RANDOM_CHOICE(N)", "3 7"},
    };
    assert_expansions(ROWS, COUNT_OF(ROWS));
}

static void file_names_come_apart(void **state)
{
    (void)state;
    static const struct row ROWS[] = {
        {"$Fn(P) $Fx(P) $Fxb(P) $Fnx(P)", "f.tar .gz gz f.tar.gz"},
        {"$Fp(P) $Fpb(P) $Fd(P) $Fddb(P) $Fdn(P)", "/u/v/w/ /u/v/w w/ v/w w/f.tar"},
        {"$Fqn(P) $Fqa(S) $F(S)", "\"f.tar\" 'a b' a b"},
        {"$Fw(P)", "\\u\\v\\w\\f.tar.gz"},
        {"$BASENAME(P, .TAR.gz) $DIRNAME(P) <$Fp(N)>", "f /u/v/w/ <>"},
    };
    assert_expansions(ROWS, COUNT_OF(ROWS));
}

static void a_bad_call_is_placed_and_explained(void **state)
{
    (void)state;
    static const struct row ROWS[] = {
        {"$INT(S)", "is not a number"},    {"$INT($(N)/4)", "end at the first ')'"},
        {"$INT(N,%s)", "format"},          {"$INT(N,%d%n)", "format"},
        {"$STRING(S,%*s)", "format"},      {"$REAL(N,%999999f)", "format"},
        {"$CHOICE(3,L)", "no item"},       {"$CHOICE(-1,a,b)", "no item"},
        {"$CHOICE(0,U)", "no macro"},      {"$SUBSTR(P)", "start is missing"},
        {"$RANDOM_INTEGER(4,3)", "range"}, {"$RANDOM_CHOICE()", "nothing to choose"},
    };
    for (size_t index = 0; index < COUNT_OF(ROWS); index++) {
        assert_contains(expanded(ROWS[index].given), "f:8:5: error:");
        assert_contains(expanded(ROWS[index].given), ROWS[index].expected);
    }
}

static void conditions_are_literals_defined_or_version(void **state)
{
    (void)state;
    static const struct row ROWS[] = {
        {"-1", "yes"},
        {"0.0", "no"},
        {"1.2.3", "yes"},
        {"T", "yes"},
        {"! No", "yes"},
        {"$(U)", "no"},
        {"!$(U)", "yes"},
        {"$INT(Z)", "yes"},
        {"defined N", "yes"},
        {"defined E", "no"},
        {"defined $(U)", "no"},
        {"defined 5", "yes"},
        {"defined use TEST:Show", "yes"},
        {"defined use TEST:Other", "no"},
        {"version == 25.7", "yes"},
        {"version > 25.7", "no"},
        {"version < 25.10", "yes"},
        {"version != 25.7.1", "yes"},
        {"version >= v24.0", "yes"},
        {"N", NULL},
        {"1 > 0", NULL},
        {"+1", NULL},
        {"", NULL},
        {"version>8.1", NULL},
        {"version >= 24", NULL},
        {"defined N && defined X", NULL},
        {"true # why", NULL},
    };
    for (size_t index = 0; index < COUNT_OF(ROWS); index++) {
        const char *outcome = outcome_of(
            formatted("%sif %s\nR = yes\nelse\nR = no\nendif\n", PREAMBLE, ROWS[index].given));
        if (ROWS[index].expected) {
            assert_string_equal(outcome, ROWS[index].expected);
        } else {
            assert_contains(outcome, "is not a condition");
        }
    }
    assert_string_equal(outcome_of("if 0\nif bad\nendif\nelif 1\nR = 1\nelif bad\nendif\n"), "1");
}

static void templates_take_arguments(void **state)
{
    (void)state;
    assert_string_equal(outcome_of("use TEST : Show\n"), "0||two|0||");
    assert_string_equal(outcome_of("use TEST:Show( a , f(b),,c )\n"),
                        "3|a|f(b)|1|f(b),,c|a , f(b),,c");
}

static void mistakes_and_traps_are_named_at_their_place(void **state)
{
    (void)state;
    static const struct row ROWS[] = {
        {"A = 1\n  oops\n", "f:2:3: error: this line has no '='"},
        {"a-b = 1\n", "f:1:1: error: 'a-b' cannot be the name"},
        {"\nif 1\n", "f:2:1: error: this 'if' is never closed"},
        {"endif\n", "f:1:1: error: this 'endif' belongs to no 'if'"},
        {"if 1\nelse\nelif 1\nendif\n", "f:3:1: error: this 'elif' comes after"},
        {"R @=end\n1\n@END\n", "f:1:5: error: the value of R never ends"},
        {"use TEST : Show, Nope\n", "f:1:18: error: there is no template TEST:Nope"},
        {"use NOPE : Show\n", "f:1:5: error: 'NOPE' is not a category"},
        {"W = why\nerror : $(W)\x1b\n", "f:2:1: error: stopped by this 'error' line: why\\"},
        {"#opt:strict\nR : 1\n", "f:2:1: error:"},
        {"R += 1\n", "f:1:3: warning: HTCondor ignores this '+'"},
        {"R : 1\n", "f:1:1: warning: ':' sets R"},
        {"R = a \\\n # note\nb = 1\n", "f:2:2: warning: this comment ends the continued line"},
        {"if 0\nelse if 0\nendif\n", "f:2:6: warning: HTCondor ignores what follows 'else'"},
    };
    for (size_t index = 0; index < COUNT_OF(ROWS); index++) {
        assert_contains(outcome_of(ROWS[index].given), ROWS[index].expected);
    }
}

/* HTCondor would run until it was killed or out of memory. */
static void runaway_expansion_is_an_error(void **state)
{
    (void)state;
    assert_contains(outcome_of("R = $(A)\nA = x $(B)\nB = $(A)\n"), "A -> B -> A");
    assert_contains(outcome_of("R = 1\nR = $INT(R)\n"), "R -> R");
    assert_contains(outcome_of("use TEST : Show($(1))\n"), "too many steps");
    const char *doubling = "R = 0123456789\n";
    const char *branching = "R = $(M40)\n";
    for (int level = 1; level <= 40; level++) {
        doubling = formatted("%sR = $(R)$(R)\n", doubling);
        branching = formatted("%sM%d = $(M%d)$(M%d)\n", branching, level, level - 1, level - 1);
    }
    assert_contains(outcome_of(doubling), "more than 4 MiB");
    assert_contains(outcome_of(branching), "too many steps");
}

static void any_jumble_gives_a_value_or_a_placed_error(void **state)
{
    (void)state;
    static const char *const PIECES[] = {
        "$(",       ")",      "(",         "R",      "A",      ":",
        ",",        "$",      "\n",        "\nR = ", "\nA = ", " ",
        "\\\n",     "#",      "1",         "$INT(",  "$Fdbq(", "$CHOICE(",
        "$SUBSTR(", "$EVAL(", "$REAL(",    "%",      "/",      "\"",
        "-",        "\nif ",  "\nendif\n", " @=",    "\n@",    "\nuse TEST : Show"};
    struct random random = {1};
    for (int round = 0; round < 3000; round++) {
        struct text text = {0};
        text_append(&text, "R = ");
        for (uint64_t left = random_below(&random, 14); left > 0; left--) {
            text_append(&text, PIECES[random_below(&random, COUNT_OF(PIECES))]);
        }
        assert_lacks(outcome_of(text_string(&text)), "flocksim: error");
        text_free(&text);
    }
}

static bool take_queue_line(void *context, const char *line, struct location where,
                            struct line_reader *lines, struct error *error)
{
    (void)error;
    text_format(context, "%d:%s|%s;", where.line, line, line_reader_next(lines));
    return true;
}

static void submit_files_hand_over_other_lines_and_report_what_they_use(void **state)
{
    (void)state;
    struct macro_table table = {0};
    struct macro_uses uses = {0};
    struct macro_scope scope = {.table = &table};
    struct text seen = {0};
    struct statement_reader reader = {
        .table = &table, .scope = &scope, .other_line = take_queue_line, .context = &seen};
    struct source source = {.text = "+A = $(b)\nb = $(Item)\nqueue x in (a=1\n item\n-C =\n",
                            .start = {"f", 10, 5}};
    struct error error;
    assert_true(statements_read(&reader, &source, &error));
    assert_string_equal(text_string(&seen), "12:queue x in (a=1|item;");
    assert_int_equal(macro_find(&table, "my.a")->where.column, 10);
    assert_string_equal(macro_find(&table, "MY.C")->value, "");
    source.text = "if true\nqueue\nitem\nendif\n";
    assert_false(statements_read(&reader, &source, &error));
    assert_contains(error.message, "cannot stand inside 'if'");
    scope.uses = &uses;
    assert_true(macro_expand(&scope, "$(MY.A) $(B)", NOWHERE, &seen, &error));
    assert_int_equal(uses.names.count, 3);
    assert_string_equal(ARRAY_LAST(uses.names)->text, "Item");
    assert_false(uses.chance);
    assert_true(macro_expand(&scope, "$RANDOM_CHOICE(a,b)", NOWHERE, &seen, &error));
    assert_true(uses.chance);
    ARRAY_FREE(uses.names);
    text_free(&seen);
    macro_table_free(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_nest_and_odd_ones_are_left_alone),
        cmocka_unit_test(functions_compute_and_format),
        cmocka_unit_test(file_names_come_apart),
        cmocka_unit_test(a_bad_call_is_placed_and_explained),
        cmocka_unit_test(conditions_are_literals_defined_or_version),
        cmocka_unit_test(templates_take_arguments),
        cmocka_unit_test(mistakes_and_traps_are_named_at_their_place),
        cmocka_unit_test(runaway_expansion_is_an_error),
        cmocka_unit_test(any_jumble_gives_a_value_or_a_placed_error),
        cmocka_unit_test(submit_files_hand_over_other_lines_and_report_what_they_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
