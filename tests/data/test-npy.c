#include "support.h"

#define DATA(literal) literal, sizeof (literal) - 1

typedef struct
{
  const char *name, *type, *shape;
  const char *data;
  gsize size;
  const char *table, *message;
  gboolean fortran;
} Array;

static const Array arrays[] = {
  { "c-order", "'|i1'", "2, 2", DATA ("\1\xff\3\4"), "col1=1,3 | col2=-1,4" },
  { "fortran", "'>u2'", "2L, 2L", DATA ("\0\1\xff\xfe\0\3\0\4"), "col1=1,65534 | col2=3,4", NULL,
    TRUE },
  { "bool", "'|b1'", "2,", DATA ("\1\0"), "col1=1,0" },
  { "double", "'<f8'", "1,", DATA ("\0\0\0\0\0\0\xf8\x3f"), "col1=1.5" },
  { "half", "'<f2'", "3,", DATA ("\0\xbe\0\x7c\0\2"), "col1=-1.5,_,3.0517578125e-05", "infinite" },
  { "complex", "'>c8'", "1,", DATA ("\x3f\x80\0\0\xc0\0\0\0"), "re=1 | im=-2" },
  { "sentinel", "'>f4'", "1,", DATA ("\xc2\xc7\xfa\xe1"), "col1=-99.98999786376953",
    "add -99.99 to --missing" },
  { "structured",
    "[('a', '|u1', (2,)), ('', '|V1'), (('title', 'h\\xf6he'), '<U1'), ('t', '<M8[D]')]", "1,",
    DATA ("\1\2\0\xe9\0\0\0\1\0\0\0\0\0\0\0"),
    "a_1=1 | a_2=2 | höhe:text=é | t:time=1970-01-02T00:00:00Z" },
  { "pickled", "'|O'", "1,", DATA ("12345678"), NULL, "pickled" },
  { "nested", "[('a', [('b', '|u1')])]", "1,", DATA ("12"), NULL, "flat fields" },
  { "cube", "'|u1'", "1, 1, 1", DATA ("1"), NULL, "3 dimensions" },
  { "no-rows", "'|u1'", "0, 3", DATA (""), NULL, "no data" },
  { "declares-too-much", "'<f8'", "18446744073709551615, 4", DATA ("1"), NULL, "cut off" },
  { "garbled", "'<f8'", "-1,", DATA ("1"), NULL, "damaged" },
};

static void
test_array (gconstpointer data)
{
  const Array *array = data;
  g_autofree char *header =
      g_strdup_printf ("{'descr': %s, 'fortran_order': %s, 'shape': (%s), }  \n", array->type,
                       array->fortran ? "True" : "False", array->shape);
  g_autoptr (GBytes) bytes = make_npy (header, array->data, array->size);

  if (array->table != NULL)
    check_binary (bytes, "", array->table, array->message, 1);
  else
    check_bytes (bytes, "", NULL, array->message);
  if (g_str_equal (array->name, "sentinel"))
    check_binary (bytes, "--missing -99.99", "col1=_", NULL, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    {
      g_autofree char *name = g_strconcat ("/npy/", arrays[i].name, NULL);

      g_test_add_data_func (name, &arrays[i], test_array);
    }
  return g_test_run ();
}
