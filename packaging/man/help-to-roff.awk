# Turns --help into sections of a man page. The input is the program's own help, and then that of
# each verb after a line "@VERB NAME". A group of options that several verbs share is printed once.

function escape(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  return text ~ /^[.']/ ? "\\&" text : text
}

# The name is bold, and what follows it is in italics.
function format_term(term,    name) {
  name = term
  sub(/ .*/, "", name)
  return "\\fB" escape(name) "\\fI" escape(substr(term, length(name) + 1)) "\\fR"
}

function add(line) {
  body[verb, group] = body[verb, group] line "\n"
}

# The line that was held turns out to be plain text.
function release() {
  if (held == "")
    return
  add((after_gap ? ".PP\n" : "") escape(held))
  held = ""
  after_gap = 0
}

function add_entry(line,    gap) {
  gap = index(line "  ", "  ")
  add(".TP\n" format_term(substr(line, 1, gap - 1)))
  line = substr(line, gap)
  sub(/^ +/, "", line)
  if (line != "")
    add(escape(line))
}

# Of the groups with one heading, the first that comes twice is the shared one.
function find_shared(    v, g, heading, seen) {
  for (v = 1; v <= verb; v++)
    for (g = 1; g <= groups[v]; g++) {
      heading = headings[v, g]
      if (++seen[heading, body[v, g]] == 2 && !(heading in shared)) {
        shared[heading] = body[v, g]
        shared_headings[++n_shared] = heading
      }
    }
}

function print_verb(v,    g, heading, also) {
  printf ".SS %s\n%s", escape(names[v]), body[v, 0]
  for (g = 1; g <= groups[v]; g++) {
    heading = headings[v, g]
    if ((heading in shared) && shared[heading] == body[v, g])
      also = also (also == "" ? "" : ", ") "\\fI" escape(heading) "\\fR"
    else
      printf ".PP\n%s:\n%s", escape(heading), body[v, g]
  }
  if (also != "")
    printf ".PP\nShared options: %s.\n", also
}

BEGIN { verb = group = 0 }

/^@VERB / { release(); names[++verb] = $2; group = after_gap = 0; next }
/^Usage: / { sub(/^Usage: /, ""); add(format_term($0)); next }
/^$/ { release(); after_gap = 1; next }

# A heading is known only by the entry that follows it, so a line at the margin waits for the next.
/^[^ ]/ { release(); held = $0; next }
/^  [^ ]/ && held != "" {
  sub(/:$/, "", held)
  headings[verb, group = ++groups[verb]] = held
  held = ""
  after_gap = 0
}
/^  [^ ]/ { add_entry(substr($0, 3)); next }
{ sub(/^ +/, ""); add(escape($0)) }

END {
  release()

  # The template has the synopsis and the description.
  for (g = 1; g <= groups[0]; g++)
    if (headings[0, g] != "Usage")
      printf ".SH %s\n%s", toupper(headings[0, g]), body[0, g]
  if (verb == 0)
    exit

  find_shared()
  print ".SH OPTIONS"
  for (v = 1; v <= verb; v++)
    print_verb(v)
  print ".SH SHARED OPTIONS"
  for (g = 1; g <= n_shared; g++)
    printf ".SS %s\n%s", escape(shared_headings[g]), shared[shared_headings[g]]
}
