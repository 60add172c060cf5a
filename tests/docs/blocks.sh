# shellcheck shell=bash
# Reads the fenced blocks of a page of the manual.

# blocks PAGE FENCE: prints the blocks whose opening fence matches this regular expression.
blocks() {
  awk -v wanted="^($2)\$" '
    /^ *```/ { sub(/^ *```/, ""); inside = !inside; shown = inside && $0 ~ wanted; next }
    shown' "$1"
}

# fences PAGE: prints what each opening fence says, such as "sh needs=gpu".
fences() {
  awk '/^ *```/ { sub(/^ *```/, ""); if ((inside = !inside)) print }' "$1"
}

# prose PAGE: prints all but the blocks.
prose() {
  awk '/^ *```/ { inside = !inside; next } !inside' "$1"
}
