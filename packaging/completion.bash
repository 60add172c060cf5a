# Completion for assay, assay-cli and assay-mpi.                          -*- shell-script -*-
# It reads their --help, and so knows the analyses and options of every plugin.
# shellcheck shell=bash

# Prints a program's help in English, with each entry on one line.
_assay_help() {
  LANGUAGE='' LC_ALL=C.UTF-8 "$@" --help 2>/dev/null | sed -zE 's/\n {3,}/  /g; s/ +/ /g'
}

_assay_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# Completes the value of the option that has this entry. Fails if that option takes none.
_assay_complete_value() {
  local entry=$1 placeholder values

  read -r _ placeholder _ <<<"$entry"
  case $placeholder in
    DIR) _filedir -d ;;
    FILE*) _filedir ;;
    *\|*) _assay_offer "$(tr '|' '\n' <<<"$placeholder" | grep -v '[A-Z]')" ;;
    '' | A | ?[a-z]*) return 1 ;; # The description starts here.
  esac

  # Of "Values: from 1 to 9, all or auto.", the single words can be typed.
  values=$(sed -nE 's/.* Values: //; T; s/\.( (In|Default:) .*)?$//; s/, | or /\n/g; p' <<<"$entry")
  _assay_offer "$(grep -v ' ' <<<"$values")"
}

_assay() {
  local cur prev words cword split entry
  _init_completion -s || return

  # assay-mpi would start MPI, and the window's help does not list the values of options.
  local program=${words[0]/#\~\//$HOME/}
  program=${program/%-mpi/-cli}
  local cli=${program%-cli}-cli verb=${words[1]}

  if [[ $prev == --* ]] && entry=$(_assay_help "$cli" "$verb" | grep -m1 -e "^ $prev "); then
    _assay_complete_value "$entry" && return
  fi
  [[ $split != true ]] || return

  if ((cword == 1)); then
    _assay_offer "$(_assay_help "$program" | sed -nE 's/^ ([a-z][^ ]*).*/\1/p' | grep -vx assay)"
    [[ $cur != -* ]] || _assay_offer '--help --version'
    [[ $program == "$cli" ]] || _filedir
  elif [[ $cur == -* ]]; then
    _assay_offer "--help $(_assay_help "$program" "$verb" | sed -nE 's/^ (--[^ ]+).*/\1/p')"
  elif [[ $verb == example ]] && ((cword == 2)); then
    _assay_offer "$(LANGUAGE='' LC_ALL=C.UTF-8 "$cli" list 2>/dev/null |
      awk '/^  example / { print $2 }')"
  elif [[ $verb == bench ]]; then
    _assay_offer "$("$cli" list 2>/dev/null | awk '/^[^ ]/ { print $1 }')"
  elif [[ $verb == run ]]; then
    _filedir assay
  else
    _filedir
  fi
} && complete -F _assay assay assay-cli assay-mpi
