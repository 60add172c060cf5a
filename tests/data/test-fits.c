#include <pthread.h>
#include <string.h>

#include "support.h"

#define BLOCK 2880
#define DATA(literal) literal, sizeof (literal) - 1

static void
pad (GString *out, char byte)
{
  while (out->len % BLOCK != 0)
    g_string_append_c (out, byte);
}

/* `cards` are KEY=VALUE, parted by blanks. */
static void
add_hdu (GString *out, const char *cards, const char *data, gsize size)
{
  g_auto (GStrv) words = g_strsplit_set (cards, " =", -1);

  for (char **word = words; *word != NULL; word += 2)
    g_string_append_printf (out, word[1][0] == '\'' ? "%-8s= %-70s" : "%-8s= %20s%50s", word[0],
                            word[1], "");
  g_string_append (out, "END");
  pad (out, ' ');
  g_string_append_len (out, data, (gssize) size);
  pad (out, '\0');
}

static GBytes *
make_fits (gboolean with_tables)
{
  GString *out = g_string_new (NULL);

  add_hdu (out, "SIMPLE=T BITPIX=8 NAXIS=0 EXTEND=T", DATA (""));
  if (!with_tables)
    return g_string_free_to_bytes (out);
  add_hdu (out,
           "XTENSION='BINTABLE' BITPIX=8 NAXIS=2 NAXIS1=27 NAXIS2=2 PCOUNT=0 GCOUNT=1 TFIELDS=6 "
           "EXTNAME='STARS' TTYPE1='V' TFORM1='2I' TSCAL1=0.5 TZERO1=10 TNULL1=-1 TUNIT1='Jy' "
           "TTYPE2='ID' TFORM2='K' TZERO2=9223372036854775808 TTYPE3='VAR' TFORM3='PE(0)' "
           "TTYPE4='OK' TFORM4='L' TTYPE5='BITS' TFORM5='2X' TTYPE6='NAME' TFORM6='5A'",
           DATA ("\0\2\xff\xff\x80\0\0\0\0\0\0\5\0\0\0\0\0\0\0\0T\x80Vega "
                 "\xff\xfe\0\4\x80\0\0\0\0\0\0\6\0\0\0\0\0\0\0\0\0\x40\0junk"));
  add_hdu (out,
           "XTENSION='TABLE' BITPIX=8 NAXIS=2 NAXIS1=12 NAXIS2=2 PCOUNT=0 GCOUNT=1 TFIELDS=2 "
           "EXTNAME='GTI' TTYPE1='T' TBCOL1=1 TFORM1='D8.2' TTYPE2='N' TBCOL2=10 TFORM2='I3' "
           "TNULL2='-1'",
           DATA (" 1.1D+02  -1     125   7"));
  return g_string_free_to_bytes (out);
}

static void
test_tables (void)
{
  g_autoptr (GBytes) bytes = make_fits (TRUE);

  check_binary (bytes, "",
                "V_1[Jy]=11,9 | V_2[Jy]=_,12 | ID=5,6 | OK=1,_ | BITS_1=1,0 | BITS_2=0,1 | "
                "NAME:text=Vega,_",
                "“VAR” was left out", 3 * (gsize) BLOCK - 10);
  check_binary (bytes, "--hdu gti", "T=110,1.25 | N=_,7", NULL, BLOCK + 10);
  check_bytes (bytes, "--hdu 2", "T=110,1.25 | N=_,7", NULL);
}

static void
test_refusals (void)
{
  g_autoptr (GBytes) tables = make_fits (TRUE);
  g_autoptr (GBytes) image = make_fits (FALSE);

  check_bytes (tables, "--hdu EVENTS", NULL, "“STARS”, “GTI”");
  check_bytes (tables, "--hdu 0", NULL, "is an image");
  check_bytes (image, "", NULL, "no table");
}

static void
test_damaged_header (void)
{
  GString *out = g_string_new (NULL);

  add_hdu (out, "SIMPLE=T BITPIX=8 NAXIS=0 EXTEND=T", DATA (""));
  add_hdu (out, "XTENSION='BINTABLE' BITPIX=8 NAXIS1=1 NAXIS2=1 PCOUNT=0 GCOUNT=1", DATA ("1"));

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (out);

  check_bytes (bytes, "", NULL, "mandatory keyword");
}

static void
test_open_quote (void)
{
  g_autoptr (GBytes) whole = make_fits (TRUE);
  gsize size;
  char *data = g_bytes_unref_to_data (g_steal_pointer (&whole), &size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);

  memset (strstr (data, "'ID'") + 1, 'x', 69);
  check_bytes (bytes, "", NULL, "name of a column");
}

static void
test_name_is_literal (void)
{
  g_autoptr (GBytes) bytes = make_fits (TRUE);
  g_autofree char *path = write_scratch ("a.fits[2]", bytes);
  g_autoptr (AssayInput) input = read_path (path, "", NULL);

  g_assert_nonnull (assay_table_find (assay_input_get_table (input), "ID", NULL));
}

static gpointer
read_good_and_bad (gpointer bytes)
{
  const gsize size = g_bytes_get_size (bytes);

  for (int i = 0; i < 50; i++)
    {
      g_autoptr (AssayInput) good = read_bytes (g_bytes_get_data (bytes, NULL), size, "", NULL);

      g_assert_nonnull (assay_table_find (assay_input_get_table (good), "ID", NULL));
      g_assert_null (read_bytes (g_bytes_get_data (bytes, NULL), size, "--hdu absent", NULL));
    }
  return NULL;
}

/* CFITSIO has one table of open files and one stack of errors for all threads. */
static void
test_threads (void)
{
  g_autoptr (GBytes) bytes = make_fits (TRUE);
  pthread_t threads[4];

  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_assert_cmpint (pthread_create (&threads[i], NULL, read_good_and_bad, bytes), ==, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    pthread_join (threads[i], NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/fits/tables", test_tables);
  g_test_add_func ("/fits/refusals", test_refusals);
  g_test_add_func ("/fits/damaged-header", test_damaged_header);
  g_test_add_func ("/fits/open-quote", test_open_quote);
  g_test_add_func ("/fits/name-is-literal", test_name_is_literal);
  g_test_add_func ("/fits/threads", test_threads);
  return g_test_run ();
}
