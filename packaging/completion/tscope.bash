# shellcheck shell=bash
# Completes tscope and tensorscope. Commands and options are read from --help, so they cannot fall behind.

_tensorscope_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1")
}

_tensorscope_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^  (-., ?)?(--[a-z-]+).*/\2/p'
}

_tscope() {
    local program=$1 word=$2 previous=$3
    if ((COMP_CWORD == 1)); then
        _tensorscope_offer "$word" \
            "--help --version $("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+)   .*/\1/p')"
        return
    fi
    case ${COMP_WORDS[1]}:$previous in
    schema:--format) _tensorscope_offer "$word" "text binary python" ;;
    export:--format)
        _tensorscope_offer "$word" "csv tsv jsonl npy npz tfrecord tfrecord.gz files safetensors checkpoint"
        ;;
    export:--dtype) _tensorscope_offer "$word" "float16 bfloat16 float32 float64" ;;
    *:--pick | diff:--pick-b) _tensorscope_offer "$word" "records log checkpoints" ;;
    stats:--of) _tensorscope_offer "$word" "values lengths sizes" ;;
    *) [[ $word != -* ]] || _tensorscope_offer "$word" "$(_tensorscope_options "$program" "${COMP_WORDS[1]}")" ;;
    esac
}

_tensorscope() {
    [[ $2 != -* ]] || _tensorscope_offer "$2" "$(_tensorscope_options "$1")"
}

complete -o default -F _tscope tscope
complete -o default -F _tensorscope tensorscope
