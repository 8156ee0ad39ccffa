# shellcheck shell=bash
# Sourced by scripts/fuzz: makes each target's first inputs out of the tests' data and the scenarios.
# A target also gets tests/fuzz/findings/NAME, the inputs that once broke it.

: "${root:?}"

# seeds_from_cases FIELD FILE... writes that field of each JSON line as a file.
seeds_from_cases() {
    local field=$1 text count=0
    shift
    while IFS= read -r -d '' text; do
        printf '%s' "$text" >"$seeds/$field-$count"
        count=$((count + 1))
    done < <(jq --join-output "(.$field // empty) + \"\\u0000\"" "$@")
}

seeds_for_expression() {
    seeds_from_cases expr "$root/tests/reference/languages/classad.jsonl" \
        "$root/tests/proto/classad/further.jsonl"
}

seeds_for_config() {
    seeds_from_cases config "$root"/tests/reference/languages/{config,submit}.jsonl
    cp "$root"/tests/fuzz/files/*.config "$seeds"
}

seeds_for_submit() {
    seeds_from_cases submit "$root/tests/reference/languages/submit.jsonl"
    cp "$root"/tests/fuzz/files/*.sub "$seeds"
}

seeds_for_scenario() {
    cp "$root"/tests/reference/pools/*.yaml "$seeds"
    cp "$root"/scenarios/*.yaml "$root"/tests/fuzz/files/*.yaml "$seeds" # Two names are in both.
}

seeds_for_lesson() {
    cp "$root"/scenarios/lessons/*.yaml "$root"/tests/fuzz/files/small.lesson "$seeds"
}

seeds_for_flags() {
    split --lines=1 "$root/tests/fuzz/files/flags.txt" "$seeds/flags-"
    sed -n 's/^[0-9][0-9hms.]*> //p' "$root/docs/shell.md" | split --lines=1 - "$seeds/line-"
}

seeds_for_dump() {
    cp "$root"/tests/fuzz/files/dumps/* "$seeds"
}

# The words that the code looks for are its string literals without blanks.
# words_in FOLDER...
words_in() {
    (cd "$root" && grep -rhoE --include='*.c' '"[][A-Za-z_$@=:(){}<>?!.+-]{2,40}"' "$@") | sort -u
}

# write_seeds TARGET FOLDER fills FOLDER/seeds and FOLDER/dictionary.
write_seeds() {
    local seeds=$2/seeds findings=$root/tests/fuzz/findings/$1
    local -A readers=(
        [expression]='proto/classad'
        [config]='sim/input/macro sim/input/config nodes/knob'
        [submit]='sim/input/macro sim/input/submit'
        [scenario]='sim/input/scenario nodes/startd nodes/schedd'
        [flags]='sim/input/scenario sim/fix/figures.c tests/fuzz'
        [lesson]='sim/lesson'
        [dump]='sim/input/import'
    )
    rm -rf "$seeds"
    mkdir -p "$seeds"
    "seeds_for_$1"
    [[ ! -d $findings ]] || cp "$findings"/* "$seeds"
    # shellcheck disable=SC2086 # A list of folders.
    words_in ${readers[$1]} >"$2/dictionary"
}
