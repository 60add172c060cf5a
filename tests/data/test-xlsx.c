#include "support.h"

#define ROW(cells) "<row>" cells "</row>"
#define NUMBER(value) "<c><v>" value "</v></c>"
#define STYLED(style, value) "<c s='" style "'><v>" value "</v></c>"
#define WORD(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"

static void
check (const Workbook *workbook, const char *options, const char *table, const char *message)
{
  g_autoptr (GBytes) bytes = make_xlsx (workbook);

  check_bytes (bytes, options, table, message);
}

static void
test_layout (void)
{
  const Workbook workbook = {
    .strings = "<si><r><t>hei</t></r><r><t>ght</t></r><rPh><t>x</t></rPh></si>"
               "<si><t>a_x000A_\"b\";</t></si>",
    .sheets = { "<row r='2'><c r='C2' t='str'><v>Title</v></c></row>"
                "<row r='4'><c r='C4' t='str'><v>plot</v></c><c t='s'><v>0</v></c></row>"
                "<row><c r='C5' t='s'><v>1</v></c><c><f>1+1</f><v>1.125</v></c></row>"
                "<row r='7'><c r='D7' t='str'><v>2,5</v></c></row>"
                "<row><c r='C8' t='b'><v>1</v></c><c t='e'><v>#DIV/0!</v></c></row>"
                "<row><c r='D9'><v>4</v></c></row>"
                "<row r='11'><c r='C11' t='str'><v>By KM</v></c></row>" },
  };
  const char *table = "plot:text=a\n\"b\";,_,TRUE,_ | height=1.125,2.5,_,4";
  g_autoptr (GBytes) bytes = make_xlsx (&workbook);

  check_binary (bytes, "", table, "at row 11: “By KM”", 10);
  check_bytes (bytes, "--skip 3 --header yes", table, "row 11");
}

static void
test_dates (void)
{
  Workbook workbook = {
    .styles = "<numFmt numFmtId='164' formatCode='[Red]d\\-mmm'/>"
              "<numFmt numFmtId='165' formatCode='0.0&quot; days&quot;'/>"
              "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='14'/>"
              "<xf numFmtId='164'/><xf numFmtId='165'/><xf numFmtId='20'/></cellXfs>",
    .sheets = { ROW (STYLED ("0", "25569.500000012") STYLED ("1", "1") STYLED ("2", "3")
                         STYLED ("3", "0.25")) },
  };

  check (&workbook, "--header no",
         "col1:time=1970-01-01T12:00:00.001Z | col2:time=1900-01-01T00:00:00Z | col3=3 | "
         "col4:text=06:00:00",
         NULL);
  workbook.properties = "<workbookPr date1904='1'/>";
  check (&workbook, "--header no",
         "col1:time=1974-01-02T12:00:00.001Z | col2:time=1904-01-02T00:00:00Z | col3=3 | "
         "col4:text=06:00:00",
         NULL);
}

static void
test_sheets (void)
{
  const Workbook workbook = { .sheets = {
                                  ROW (WORD ("Read me")),
                                  ROW (WORD ("x")) ROW (NUMBER ("1")),
                                  ROW (WORD ("y")) ROW (NUMBER ("2")) ROW ("<c><f>A2</f></c>"),
                              } };

  check (&workbook, "", "x=1", "Read the sheet “Two”");
  check (&workbook, "--sheet three", "y=2", "no stored result");
  check (&workbook, "--sheet 1", NULL, "Sheet “One”: There is no data");
  check (&workbook, "--sheet 4", NULL, "“One”, “Two”, “Three”");
}

static void
test_damage (void)
{
  static const char *const sheets[] = {
    "<row>",
    ROW ("<c t='s'><v>0</v></c>"),
    ROW ("<c r='B1'/><c r='A1'/>"),
    ROW ("<c r='ZZZZ1'/>"),
    "<row r='99999999999'/>",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sheets); i++)
    check (&(Workbook){ .sheets = { sheets[i] } }, "", NULL, "damaged");
  check (&(Workbook){ 0 }, "", NULL, "not an xlsx workbook");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/xlsx/layout", test_layout);
  g_test_add_func ("/xlsx/dates", test_dates);
  g_test_add_func ("/xlsx/sheets", test_sheets);
  g_test_add_func ("/xlsx/damage", test_damage);
  return g_test_run ();
}
