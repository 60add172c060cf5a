/* The rules for text files, one sample a rule. */
#include <string.h>

#include "data/bounds.h"
#include "data/input-private.h"
#include "support.h"

#define XY "x=1,3 | y=2,4"

static const Sample dialects[] = {
  { "plain", "x,y\n1,2\n3,4", "", XY },
  { "mark-and-crlf", "\ufeffx,y\r\n1,2\r\n3,4\r\n\x1a", "", XY },
  { "cr", "x\ty\r1\t2\r3\t4\r", "", XY },
  { "aligned", "  x   y\n  1\t2\n  3   4  \n", "", XY },
  { "sep-line", "sep=:\nx:y\n1:2\n3:4\n", "", XY },
  { "given-delimiter", "x~y\n1~2\n3~4\n", "--delimiter ~", XY },
  { "markdown", "```\n| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n```\n", "", XY, "outer columns" },
  { "semicolons-beat-commas", "a;b\nu;1,5\nv;2,25\n", "", "a:text=u,v | b=1.5,2.25" },
  { "blanks-beat-commas", "a b\n1,5 2,5\n3,5 4,5\n", "", "a=1.5,3.5 | b=2.5,4.5" },
  { "quotes", "x,s\n1, \"a, \"\"b\"\"\"\n2,\"c\r\n#d\"\n3,5\" pipe\n", "",
    "x=1,2,3 | s:text=a, \"b\",c\r\n#d,5\" pipe" },
  { "windows-1252", "H\xf6he\x80\x81\n1\n2\n", "", "Höhe€\xc2\x81=1,2", "--encoding" },
  { "given-encoding", "\xe4\xeb\n1\n2\n", "--encoding windows-1251", "дл=1,2" },
  { "wrong-encoding", "x\n1\n\xff\n", "--encoding utf-8", NULL, "line 3" },
  { "unknown-encoding", "x\n1\n", "--encoding klingon", NULL, "--encoding" },
  { "bad-delimiter", "x\n1\n", "--delimiter ab", NULL, "--delimiter" },
  { "idle-option", "x,y\n1,2\n3,4", "--sheet 2", XY, "--sheet has no effect" },
};

static const Sample headers[] = {
  { "none", "1,2\n3,4\n", "", "col1=1,3 | col2=2,4", "--header" },
  { "title", "Results\n\nx,y\n1,2\n3,4\n5,6\n", "", "x=1,3,5 | y=2,4,6", "“Results”" },
  { "group-heading", ",G,\nx,y,z\n1,2,3\n1,2,3\n1,2,3\n", "", "x=1,1,1 | y=2,2,2 | z=3,3,3",
    "line 1" },
  { "units", "x,y\n[m],(a)/(b)\n1,2\n1,2\n1,2\n", "", "x[m]=1,1,1 | y[(a)/(b)]=2,2,2", "--skip" },
  { "settings", "Gain,10\n\ns,y\na,1\nb,2\n", "", "s:text=a,b | y=1,2", "Gain" },
  { "in-comment", "# run 1\n## x y\n#\n1 2\n3 4\n", "", XY },
  { "comment-does-not-fit", "# a \"b c\n1\n2\n", "--comment #", "col1=1,2", "No header" },
  { "nist", "Data: x y\n1 2\n3 4\n", "", XY },
  { "one-name", "mass (g)\n1\n2\n", "", "mass (g)=1,2" },
  { "row-names", "\"x\"\t\"y\"\n\"a\"\t1\t2\n\"b\"\t3\t4\n", "", "col1:text=a,b | " XY },
  { "bare-row-names", "x\ty\na\t1\t2\nb\t3\t4\n", "", "col1:text=a,b | " XY, "rows’ names" },
  { "bare-row-numbers", "x y\n1 1 2\n2 3 4\n", "--header yes", "col1=1,2 | " XY, "rows’ names" },
  { "last-name-absent", "x,y\n1,2,a\n3,4,b\n", "--header yes", XY " | col3:text=a,b",
    "last column" },
  { "title-is-no-name", "Mice\na,1\nb,2\n", "", "col1:text=a,b | col2=1,2", "Mice" },
  { "rows-like-comments", "s,y\n#1,3\na,5\nb,6\n", "", "s:text=a,b | y=5,6", "--comment" },
  { "remark-under-header", "x,y\n# from the log\n1,2\n3,4\n", "", XY },
  { "gaps-first", "s,y\na,\nb,NA\nc,1\nd,2\n", "", "s:text=a,b,c,d | y=_,_,1,2" },
  { "dashes-first", "x,y\n\n-,-\n1,2\n3,4\n", "", "x=_,1,3 | y=_,2,4", "row of gaps" },
  { "words-only", "a,b\nc,d\n", "", "a:text=c | b:text=d" },
  { "repeated-names", "a,A,,a\n1,2,3,4\n", "", "a=1 | A_2=2 | col3=3 | a_3=4" },
  { "yes", "junk\n\n1,2\n1,2\n3,4\n", "--skip 1 --header yes", "1=1,3 | 2=2,4" },
  { "yes-comment", "#x,y\n1,2\n3,4\n", "--header yes", XY },
  { "no", "a,b\nTotal,d\n", "--header no", "col1:text=a,Total | col2:text=b,d" },
  { "one-or-two", "x\n1,5\n2,5\n", "", NULL, "--delimiter" },
  { "one", "x\n1,5\n2,5\n", "--decimal ,", "x=1.5,2.5" },
};

static const Sample rows[] = {
  { "short", "x,y\n1,2\n3\n5,6\n", "", "x=1,3,5 | y=2,_,6", "line 3" },
  { "short-between-blanks", "x y\n1 2\n3\n5 6\n", "", NULL, "line 3" },
  { "first-long-row", "x,y\n1,\"\n\"\n3,4,5\n1,2\n1,2,3\n1,2\n", "", NULL, "line 4" },
  { "open-quote", "x,s\n1,a\n2,\"b\n3,c\n", "", NULL, "line 3" },
  { "quote-closed-by-another", "x,s\n1,a\n2,\"b\n3,\"c\"\n4,d\n", "", NULL, "line 3" },
  { "delimiter-at-end", "x,y\n1,2,\n3,4,\n", "", XY, "outer column" },
  { "rare-notes", "x,y,n\n1,2,a\n3,4\n5,6\n7,8\n", "", "x=1,3,5,7 | y=2,4,6,8 | n:text=a,_,_,_",
    "short" },
  { "empty-fields", "x,y\n,\n1,2\n,\n3,4\n,\n", "", "x=1,_,3 | y=2,_,4" },
  { "comment", "x,y\n1,2\n# \"\n3,4\n# end\n", "", XY, "1 comment" },
  { "no-comments", "s,y\n#1,2\n#2,4\n", "--comment none", "s:text=#1,#2 | y=2,4" },
  { "error-is-no-comment", "x,y\n1,2\n#N/A,4\n5,6\n", "", "x=1,_,5 | y=2,4,6" },
  { "blank-in-one-column", "x\n1\n\n2\n\n", "", "x=1,2", "1 blank line" },
  { "joined-files", "x,y\n1,2\n3,4\n\ufeffx,y\n5,6\n", "", "x=1,3,5 | y=2,4,6", "repeat" },
  { "footers", "s,y\na,1\nb,2\nc,3\nd,\n\nby me,\nend\n", "", "s:text=a,b,c,d | y=1,2,3,_",
    "2 lines" },
  { "totals", "s,y\na,1\nb,3\nTOTAL,4\nMean,2\n", "", "s:text=a,b | y=1,3", "TOTAL" },
  { "statistics", "s,y\na,1\nb,3\n,\nMean,2\nSD,1.4\nN,2\n", "", "s:text=a,b | y=1,3", "3 lines" },
  { "states", "s,y\nSC,1\nSD,3\nTotal,4\n", "", "s:text=SC,SD | y=1,3", "1 line" },
  { "elements", "s,y\nC,1\n\nN,3\n", "", "s:text=C,N | y=1,3" },
  { "subtotals", "s,y\nSum,1\nb,3\nSum,4\n", "", "s:text=Sum,b,Sum | y=1,3,4" },
  { "empty", "", "", NULL, "no data" },
  { "header-only", "x,y\n", "", NULL, "no data" },
  { "all-skipped", "x,y\n1,2\n", "--skip 5", NULL, "no data" },
};

static const Sample types[] = {
  { "stray", "x\n1\n2\n<0.1\n3\n4\n", "", "x=1,2,_,3,4", "“<0.1” at line 4" },
  { "too-many-strays", "x\n1\n2\nlow\n3\n", "", "x:text=1,2,low,3", "--missing" },
  { "missing-in-text", "s,y\nNA,1\nNa,1\n-,1\nx,1\nu,1\n", "--missing X",
    "s:text=_,Na,-,_,u | y=1,1,1,1,1" },
  { "missing-by-value", "x\n1\n-999.0\n2\n", "--missing -999", "x=1,_,2" },
  { "missing-under-one-mark", "x\n1.5\n-9.999\n", "--missing -9999", "x=1.5,-9.999", "reaches" },
  { "sentinel", "x\n1\n-99.99\n", "", "x=1,-99.99", "add -99.99 to --missing" },
  { "no-sentinel", "x\n99\n-0.999\n", "", "x=99,-0.999" },
  { "infinity", "x\n1\n-inf\n2\n", "", "x=1,_,2", "infinite" },
  { "own-votes", "a;b\n1.250;1.250\n1.5;1,5\n", "", "a=1.25,1.5 | b=1250,1.5" },
  { "file-votes", "a;b\n1.250;1,5\n2;2,5\n", "", "a=1250,2 | b=1.5,2.5", "--decimal to “.”" },
  { "no-votes-point", "a;b\n1.250;1\n2;2\n", "", "a=1.25,2 | b=1,2" },
  { "no-votes-comma", "a;b\n1,250;1\n2;2\n", "", NULL, "--decimal" },
  { "no-votes-quoted", "a,b\n\"1,250\",1\n2,2\n", "", "a=1250,2 | b=1,2", "thousands" },
  { "quoted-numbers", "a,b\n\"1.5\", \"-2e3\" \n\" 3\",\"\"\n", "", "a=1.5,3 | b=-2000,_" },
  { "quoted-commas", "a,b\n\"1,5\",1\n2,5\n", "", "a=1.5,2 | b=1,5" },
  { "date-order", "d\n1/2/2020\n1/13/2020\n", "",
    "d:time=2020-01-02T00:00:00Z,2020-01-13T00:00:00Z" },
  { "date-order-open", "d\n1/2/2020\n1/1/2020\n", "", "d:text=1/2/2020,1/1/2020", "--date-order" },
  { "date-order-given", "d\n1/2/2020\n", "--date-order dmy", "d:time=2020-02-01T00:00:00Z" },
};

static const Sample json[] = {
  { "records", "\ufeff [ {\"x\":1,\"y\":2},\n{\"y\":\"4\",\"x\":3} ]\n", "", XY },
  { "lines", "{\"x\":1,\"y\":2}\r\n\r\n{\"x\":3,\"y\":4}", "", XY },
  { "runs",
    "[{\"x\":1.0000000,\"s\":\"a\",\"b\":true}, { \"x\" : -2.125 , \"s\":\" },{ \" },\n"
    "{\"x\":3e1,\"b\":false},{\"s\":\"\\u00e9\"},{\"x\":NaN,\"s\":1.50,\"b\":null},{\"new\":1},"
    "{\"b\":true,\"x\":4},{\"s\":\"c\",\"new\":2},{\"s\":\"d\"}]",
    "",
    "x=1,-2.125,30,_,_,_,4,_,_ | s:text=a,},{,_,é,1.5,_,_,c,d | b=1,_,0,_,_,_,1,_,_ | "
    "new=_,_,_,_,_,1,_,2,_",
    "" },
  { "invalid-in-a-run",
    "{\"a long key for the margin\":1,\"x\":1}\n{\"x\":2}\n{\"x\":3,}\n{\"x\":4}", "", NULL,
    "line 3" },
  { "repeated-in-a-run", "{\"x\":true}\n{\"x\":true,\"x\":false}\n{\"x\":true}", "", NULL,
    "twice" },
  { "arrays", "{\"x\":[1,3],\"y\":[2,4]}", "", XY },
  { "gaps", "[{},{\"x\":NaN},{\"x\":1.125,\"s\":\"NaN \\\"}\"},{\"b\":true,\"x\":null},{}]", "",
    "x=_,_,1.125,_,_ | s:text=_,_,NaN \"},_,_ | b=_,_,_,1,_" },
  { "numbers-are-certain", "{\"x\":[1.125,\"2,5\",\"3,5\"]}", "", "x=1.125,2.5,3.5" },
  { "infinity", "{\"x\":[1,-Infinity]}", "", "x=1,_", "infinite" },
  { "stray", "{\"x\":[1,2,3,4,\"low\"]}", "", "x=1,2,3,4,_", "record 5" },
  { "uneven", "{\"x\":[1,3],\"y\":[2]}", "", NULL, "equally long" },
  { "nested", "[{\"x\":{\"y\":1}}]", "", NULL, "“x” is nested" },
  { "repeated-key", "[{\"x\":1,\"x\":2}]", "", NULL, "twice" },
  { "invalid", "[{\"x\":1},\n{\"x\":\n1,}]", "", NULL, "line 3" },
  { "cut-off", "[{\"x\":1},\n{\"x\":2}", "", NULL, "cut off" },
  { "no-rows", "{\"x\":[]}", "", NULL, "no data" },
  { "under-a-title", "Log\n{\"x\":1}\n{\"x\":2}\n", "", NULL, "JSON on line 2" },
  { "under-a-comment", "// Log\n[{\"x\":1},\n{\"x\":2}]\n", "", NULL, "JSON on line 2" },
  { "arrays-for-rows", "[[1,2],[3,4]]", "", NULL, "arrays for rows" },
};

static void
check_repeated (const char *before, char byte, gsize count, const char *message)
{
  g_autofree char *run = g_strnfill (count, byte);
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (g_string_append (g_string_new (before), run));

  check_bytes (bytes, "", NULL, message);
}

static void
test_limits (void)
{
  check_repeated ("a", ',', ASSAY_MAX_COLUMNS, "2,000,000 columns");
  check_repeated ("x\n", 'a', ((gsize) ASSAY_MAX_LINE_MIB << 20) + 1, "64 MiB");
  check_repeated ("{\"x\":", '[', ASSAY_MAX_JSON_DEPTH, "64 levels");
}

static void
test_late_cells_decide (void)
{
  const gsize early = 3000;
  GString *text = g_string_new ("a;b;c\n");

  g_test_summary ("Types and marks come from all rows, not from the first.");
  for (gsize i = 0; i < early; i++)
    g_string_append (text, "1.250;;7\n");
  g_string_append (text, "2,5;word;7\n");

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (text);
  g_autofree char *path = write_scratch ("late.csv", bytes);
  g_autoptr (AssayInput) input = read_path (path, "", NULL);
  const AssayTable *table = assay_input_get_table (input);

  g_assert_cmpfloat (assay_column_get_number (assay_table_get_column (table, 0), 0), ==, 1250);
  g_assert_cmpstr (assay_column_get_text (assay_table_get_column (table, 1), early), ==, "word");
}

static void
test_numbers_for_names (void)
{
  const char *spectra = "400,410,420,430\n3,1,4,1\n5,9,2,6\n";
  const char *bare = strchr (spectra, '\n') + 1;
  g_autoptr (AssayInput) doubtful = read_bytes (spectra, strlen (spectra), "", NULL);
  g_autoptr (AssayInput) plain = read_bytes (bare, strlen (bare), "", NULL);

  g_assert_true (assay_input_is_in_doubt (doubtful));
  g_assert_false (assay_input_is_in_doubt (plain));
}

static void
test_doubt_stops_analysis (void)
{
  const char *text = "d\n1/2/2020\n";
  g_autoptr (AssayInput) input = read_bytes (text, strlen (text), "", NULL);
  g_autoptr (GError) error = NULL;

  g_assert_false (assay_column_check_numeric (
      assay_table_get_column (assay_input_get_table (input), 0), &error));
  g_assert_nonnull (strstr (error->message, "--date-order"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  add_samples ("/text/dialects", dialects, G_N_ELEMENTS (dialects));
  add_samples ("/text/headers", headers, G_N_ELEMENTS (headers));
  add_samples ("/text/rows", rows, G_N_ELEMENTS (rows));
  add_samples ("/text/types", types, G_N_ELEMENTS (types));
  add_samples ("/json", json, G_N_ELEMENTS (json));
  g_test_add_func ("/text/limits", test_limits);
  g_test_add_func ("/text/late-cells-decide", test_late_cells_decide);
  g_test_add_func ("/text/numbers-for-names", test_numbers_for_names);
  g_test_add_func ("/text/doubt-stops-analysis", test_doubt_stops_analysis);
  return g_test_run ();
}
