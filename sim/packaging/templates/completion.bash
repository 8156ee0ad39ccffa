# shellcheck shell=bash
# Completion for flocksim. `flocksim --completion` prints this, with its tables filled in.

_flocksim() {
    # What may be typed as a command's flags, as a flag's value, as its Nth operand and as any more.
    local -A offers=(
        ['top flags']='--help --version --manual --completion'
        ['help 1']='@commands'
        # @OFFERS@
    )
    local command=${COMP_WORDS[1]} typed=${COMP_WORDS[COMP_CWORD]} flag='' operand=1 index word

    # Bash splits `--set HOST:KNOB=VALUE` at each : and =, so those words continue an earlier one.
    for ((index = 2; index < COMP_CWORD; index++)); do
        word=${COMP_WORDS[index]}
        if [[ $word == [:=] || ${COMP_WORDS[index + 1]} == [:=] && $word != -* ]]; then
            continue
        elif [[ -n $flag ]]; then
            flag=''
        elif [[ $word != -* ]]; then
            operand=$((operand + 1))
        elif [[ -n ${offers[$command $word]+takes_value} ]]; then
            flag=$word
        fi
    done
    [[ $typed != [:=] ]] || typed=''

    local key="$command ${flag:-$operand}"
    if ((COMP_CWORD == 1)); then
        [[ $typed == -* ]] && key='top flags' || key='help 1'
    elif [[ -z $flag && $typed == -* ]]; then
        key="$command flags"
    elif [[ -z ${offers[$key]+known} ]]; then
        key="$command more"
    fi

    local wanted
    read -ra wanted <<<"${offers[$key]-}"
    COMPREPLY=()
    for word in "${wanted[@]}"; do
        if [[ $word == @files ]]; then
            compopt -o filenames 2>/dev/null
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$typed")
        else
            mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY \
                < <(compgen -W "${offers[$word]-$word}" -- "$typed")
        fi
    done
}

complete -F _flocksim flocksim
