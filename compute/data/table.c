#include "data/table.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "data/names.h"

struct AssayTable
{
  GPtrArray *columns;
};

AssayTable *
assay_table_new (void)
{
  AssayTable *self = g_atomic_rc_box_new0 (AssayTable);

  self->columns = g_ptr_array_new_with_free_func ((GDestroyNotify) assay_column_unref);
  return self;
}

AssayTable *
assay_table_ref (const AssayTable *self)
{
  return g_atomic_rc_box_acquire ((AssayTable *) self);
}

static void
table_clear (gpointer data)
{
  AssayTable *self = data;

  g_ptr_array_unref (self->columns);
}

void
assay_table_unref (AssayTable *self)
{
  g_atomic_rc_box_release_full (self, table_clear);
}

void
assay_table_add (AssayTable *self, AssayColumn *column)
{
  g_return_if_fail (self->columns->len == 0
                    || assay_column_get_rows (column) == assay_table_get_rows (self));

  g_ptr_array_add (self->columns, column);
}

gsize
assay_table_get_rows (const AssayTable *self)
{
  return self->columns->len > 0 ? assay_column_get_rows (self->columns->pdata[0]) : 0;
}

guint
assay_table_get_n_columns (const AssayTable *self)
{
  return self->columns->len;
}

const AssayColumn *
assay_table_get_column (const AssayTable *self, guint index)
{
  g_return_val_if_fail (index < self->columns->len, NULL);

  return self->columns->pdata[index];
}

const AssayColumn *
assay_table_find (const AssayTable *self, const char *name, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *wanted = assay_name_fold (name);
  guint64 position;

  for (guint i = 0; i < self->columns->len; i++)
    {
      const char *header = assay_column_get_name (self->columns->pdata[i]);
      g_autofree char *key = assay_name_fold (header);

      if (g_str_equal (key, wanted))
        return self->columns->pdata[i];
      g_ptr_array_add (names, (char *) header);
    }
  if (self->columns->len > 0
      && g_ascii_string_to_unsigned (wanted, 10, 1, self->columns->len, &position, NULL))
    return self->columns->pdata[position - 1];

  g_autofree char *list = assay_names_join (names);
  g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
               _ ("There is no column “%s”. The columns are %s."), name, list);
  return NULL;
}
