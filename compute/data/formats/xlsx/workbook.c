#include "data/formats/xlsx/workbook.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define ROOT_LINKS "_rels/.rels"

/* The relationships of one part. */
typedef struct
{
  char *folder;
  GHashTable *parts; /* By id, and by the last word of their type with its slash. */
} Links;

typedef struct
{
  AssayWorkbook *book;
  Links links;
  GHashTable *formats; /* From a number format's id to an AssayShownAs. */
  GString *string;
  gboolean in_cell_styles, in_phonetics;
} Loader;

static void
links_clear (Links *self)
{
  g_clear_pointer (&self->folder, g_free);
  g_clear_pointer (&self->parts, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Links, links_clear)

static gboolean
link_cb (gpointer data, const char *name, const char **attributes, GError **error)
{
  Links *self = data;
  const char *kind = strrchr (assay_xml_get (attributes, "Type"), '/');

  if (!g_str_equal (name, "Relationship") || kind == NULL)
    return TRUE;

  g_autofree char *path =
      g_canonicalize_filename (assay_xml_get (attributes, "Target"), self->folder);
  const char *part = path + strspn (path, "/");

  g_hash_table_insert (self->parts, g_strdup (assay_xml_get (attributes, "Id")), g_strdup (part));
  g_hash_table_insert (self->parts, g_strdup (kind), g_strdup (part));
  return TRUE;
}

/* `owner` is "" for the package itself. */
static gboolean
links_read (Links *self, const AssayPackage *package, const char *owner, GError **error)
{
  const char *slash = strrchr (owner, '/');
  const int lead = slash != NULL ? (int) (slash + 1 - owner) : 0;
  g_autofree char *part = g_strdup_printf ("%.*s_rels/%s.rels", lead, owner, owner + lead);

  self->folder = g_strdup_printf ("/%.*s", lead, owner);
  self->parts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return assay_package_parse (package, part, &(AssayXmlHandler){ link_cb }, self, error);
}

static gboolean
workbook_cb (gpointer data, const char *name, const char **attributes, GError **error)
{
  Loader *self = data;

  if (g_str_equal (name, "workbookPr"))
    {
      const char *flag = assay_xml_get (attributes, "date1904");

      self->book->from_1904 |= g_str_equal (flag, "1") || g_str_equal (flag, "true");
    }
  else if (g_str_equal (name, "sheet"))
    {
      const char *part = g_hash_table_lookup (self->links.parts, assay_xml_get (attributes, "id"));

      if (part == NULL)
        return TRUE;
      g_ptr_array_add (self->book->sheet_names, g_strdup (assay_xml_get (attributes, "name")));
      g_ptr_array_add (self->book->sheet_parts, g_strdup (part));
    }
  return TRUE;
}

void
assay_append_run (GString *string, const char *run)
{
  for (const char *escape; (escape = strstr (run, "_x")) != NULL;)
    {
      gunichar character = 0;
      int digits = 0;

      for (; digits < 4 && g_ascii_isxdigit (escape[2 + digits]); digits++)
        character = character << 4 | g_ascii_xdigit_value (escape[2 + digits]);

      const gboolean valid =
          digits == 4 && escape[6] == '_' && character != 0 && g_unichar_validate (character);

      g_string_append_len (string, run, escape - run + (valid ? 0 : 2));
      if (valid)
        g_string_append_unichar (string, character);
      run = escape + (valid ? 7 : 2);
    }
  g_string_append (string, run);
}

static gboolean
string_start_cb (gpointer data, const char *name, const char **attributes, GError **error)
{
  Loader *self = data;

  self->in_phonetics |= g_str_equal (name, "rPh");
  return TRUE;
}

static gboolean
string_end_cb (gpointer data, const char *name, const char *text, GError **error)
{
  Loader *self = data;

  if (g_str_equal (name, "rPh"))
    self->in_phonetics = FALSE;
  else if (g_str_equal (name, "t") && !self->in_phonetics)
    assay_append_run (self->string, text);
  else if (g_str_equal (name, "si"))
    {
      g_ptr_array_add (self->book->strings, g_strdup (self->string->str));
      g_string_truncate (self->string, 0);
    }
  return TRUE;
}

/* By the letters outside quotes and brackets. A duration like [h]:mm stays a number. */
static AssayShownAs
classify_format (const char *code)
{
  gboolean has_day = FALSE, has_clock = FALSE, has_m = FALSE;

  for (const char *at = code; *at != '\0' && *at != ';'; at++)
    {
      const char letter = g_ascii_tolower (*at);

      if (letter == '[' && at[1 + strspn (at + 1, "hmsHMS")] == ']')
        return ASSAY_SHOWN_AS_NUMBER;
      if (letter == '"' || letter == '[')
        at = strchr (at + 1, letter == '"' ? '"' : ']');
      else if (strchr ("\\_*", letter) != NULL)
        at++;
      if (at == NULL || *at == '\0')
        break;
      has_day |= letter == 'd' || letter == 'y';
      has_clock |= letter == 'h' || letter == 's';
      has_m |= letter == 'm';
    }
  if (has_day || (has_m && !has_clock))
    return ASSAY_SHOWN_AS_DATE;
  return has_clock ? ASSAY_SHOWN_AS_CLOCK : ASSAY_SHOWN_AS_NUMBER;
}

/* The ids are those of ECMA-376, part 1, 18.8.30; from 27 on they are East Asian. */
static AssayShownAs
classify_built_in (guint64 id)
{
  if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47)
    return ASSAY_SHOWN_AS_CLOCK;
  if ((id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58))
    return ASSAY_SHOWN_AS_DATE;
  return ASSAY_SHOWN_AS_NUMBER;
}

static gboolean
style_start_cb (gpointer data, const char *name, const char **attributes, GError **error)
{
  Loader *self = data;
  const char *id = assay_xml_get (attributes, "numFmtId");
  gpointer custom;

  if (g_str_equal (name, "cellXfs"))
    self->in_cell_styles = TRUE;
  else if (g_str_equal (name, "numFmt"))
    g_hash_table_insert (
        self->formats, g_strdup (id),
        GINT_TO_POINTER (classify_format (assay_xml_get (attributes, "formatCode"))));
  else if (g_str_equal (name, "xf") && self->in_cell_styles)
    {
      const guint8 shown = g_hash_table_lookup_extended (self->formats, id, NULL, &custom)
                               ? (AssayShownAs) GPOINTER_TO_INT (custom)
                               : classify_built_in (g_ascii_strtoull (id, NULL, 10));

      g_byte_array_append (self->book->styles, &shown, 1);
    }
  return TRUE;
}

static gboolean
style_end_cb (gpointer data, const char *name, const char *text, GError **error)
{
  Loader *self = data;

  self->in_cell_styles &= !g_str_equal (name, "cellXfs");
  return TRUE;
}

static gboolean
parse_if_linked (Loader *self, const char *kind, const AssayXmlHandler *handler, GError **error)
{
  const char *part = g_hash_table_lookup (self->links.parts, kind);

  /* Some writers link to a part that they then had no need of. */
  return part == NULL || !assay_package_has_part (self->book->package, part)
         || assay_package_parse (self->book->package, part, handler, self, error);
}

static gboolean
fail_as_other_zip (GError **error)
{
  return assay_fail (error, ASSAY_ERROR_INPUT,
                     _ ("This zip archive is not an xlsx workbook. Unpack it or, if it is another "
                        "kind of spreadsheet, save it as xlsx."));
}

gboolean
assay_workbook_open (AssayWorkbook *self, AssayReading *reading, GError **error)
{
  g_auto (Links) root = { 0 };

  *self = (AssayWorkbook){
    .package = assay_package_open (reading, error),
    .sheet_names = g_ptr_array_new_with_free_func (g_free),
    .sheet_parts = g_ptr_array_new_with_free_func (g_free),
    .strings = g_ptr_array_new_with_free_func (g_free),
    .styles = g_byte_array_new (),
  };
  if (self->package == NULL)
    return FALSE;
  if (!assay_package_has_part (self->package, ROOT_LINKS))
    return fail_as_other_zip (error);
  if (!links_read (&root, self->package, "", error))
    return FALSE;

  const char *part = g_hash_table_lookup (root.parts, "/officeDocument");

  if (part == NULL || g_str_has_suffix (part, ".bin"))
    return fail_as_other_zip (error);

  g_autoptr (GHashTable) formats = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) string = g_string_new (NULL);
  Loader loader = { self, .formats = formats, .string = string };
  const gboolean ok =
      links_read (&loader.links, self->package, part, error)
      && assay_package_parse (self->package, part, &(AssayXmlHandler){ workbook_cb }, &loader,
                              error)
      && (self->sheet_names->len > 0 || fail_as_other_zip (error))
      && parse_if_linked (&loader, "/styles", &(AssayXmlHandler){ style_start_cb, style_end_cb },
                          error)
      && parse_if_linked (&loader, "/sharedStrings",
                          &(AssayXmlHandler){ string_start_cb, string_end_cb }, error);

  links_clear (&loader.links);
  return ok;
}

void
assay_workbook_clear (AssayWorkbook *self)
{
  g_clear_pointer (&self->package, assay_package_free);
  g_clear_pointer (&self->sheet_names, g_ptr_array_unref);
  g_clear_pointer (&self->sheet_parts, g_ptr_array_unref);
  g_clear_pointer (&self->strings, g_ptr_array_unref);
  g_clear_pointer (&self->styles, g_byte_array_unref);
}
