#include "data/formats/xlsx/package.h"

#include <expat.h>
#include <glib/gi18n-lib.h>
#include <string.h>
#include <zip.h>

#include "base/memory.h"
#include "data/bounds.h"

#define BLOCK 65536

/* Far deeper than any workbook, and a bound on the parser's own memory. */
#define MAX_DEPTH 256

struct AssayPackage
{
  AssayJob *job;
  GBytes *bytes;
  zip_t *zip;
};

typedef struct
{
  XML_Parser expat;
  const AssayXmlHandler *handler;
  gpointer data;
  GString *text;
  int depth;
  GError *error;
} Parser;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (zip_file_t, zip_fclose)

/* `part` may be NULL. */
static gboolean
fail_to_unzip (zip_error_t *cause, const char *part, GError **error)
{
  g_autofree char *words = g_strjoin (": ", zip_error_strerror (cause), part, NULL);

  return zip_error_code_zip (cause) == ZIP_ER_MEMORY ? assay_fail_no_memory (error)
                                                     : assay_fail_damaged (words, error);
}

AssayPackage *
assay_package_open (AssayReading *reading, GError **error)
{
  g_autoptr (AssayPackage) self = g_new0 (AssayPackage, 1);
  zip_error_t cause;

  self->job = reading->job;
  self->bytes = assay_file_read_all (reading->file, reading->job, error);
  if (self->bytes == NULL)
    return NULL;

  zip_error_init (&cause);
  zip_source_t *source = zip_source_buffer_create (g_bytes_get_data (self->bytes, NULL),
                                                   g_bytes_get_size (self->bytes), 0, &cause);

  self->zip = source != NULL ? zip_open_from_source (source, ZIP_RDONLY, &cause) : NULL;
  if (self->zip == NULL)
    {
      zip_source_free (source);
      fail_to_unzip (&cause, NULL, error);
    }
  zip_error_fini (&cause);
  return self->zip != NULL ? g_steal_pointer (&self) : NULL;
}

void
assay_package_free (AssayPackage *self)
{
  g_clear_pointer (&self->zip, zip_discard);
  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_free (self);
}

gboolean
assay_package_has_part (const AssayPackage *self, const char *part)
{
  return zip_name_locate (self->zip, part, ZIP_FL_NOCASE) >= 0;
}

static const char *
drop_prefix (const char *name)
{
  const char *colon = strchr (name, ':');

  return colon != NULL ? colon + 1 : name;
}

const char *
assay_xml_get (const char **attributes, const char *name)
{
  for (; *attributes != NULL; attributes += 2)
    if (strcmp (drop_prefix (attributes[0]), name) == 0)
      return attributes[1];
  return "";
}

static void
stop_unless (Parser *self, gboolean ok)
{
  if (!ok)
    XML_StopParser (self->expat, XML_FALSE);
}

/* Expat may call a handler once more after it has been stopped, hence the tests of `error`. */
static void
start_cb (void *data, const char *name, const char **attributes)
{
  Parser *self = data;

  g_string_truncate (self->text, 0);
  if (self->error != NULL)
    return;
  if (++self->depth > MAX_DEPTH)
    stop_unless (self, assay_fail_damaged (_ ("its XML is nested too deep"), &self->error));
  else
    stop_unless (self,
                 self->handler->start (self->data, drop_prefix (name), attributes, &self->error));
}

static void
end_cb (void *data, const char *name)
{
  Parser *self = data;

  self->depth--;
  if (self->error == NULL && self->handler->end != NULL)
    stop_unless (
        self, self->handler->end (self->data, drop_prefix (name), self->text->str, &self->error));
}

static void
text_cb (void *data, const char *text, int length)
{
  Parser *self = data;

  g_string_append_len (self->text, text, length);
  if (self->error == NULL && self->text->len > (gsize) ASSAY_MAX_LINE_MIB << 20)
    stop_unless (self,
                 assay_fail (&self->error, ASSAY_ERROR_INPUT,
                             _ ("A cell is longer than the limit of %d MiB."), ASSAY_MAX_LINE_MIB));
}

/* No workbook has one, and its entities could expand without bound. */
static void
doctype_cb (void *data, const char *name, const char *system, const char *public, int internal)
{
  Parser *self = data;

  stop_unless (self, assay_fail_damaged (_ ("its XML declares a document type"), &self->error));
}

static gboolean
feed (Parser *self, zip_file_t *part, guint64 declared, AssayJob *job, GError **error)
{
  g_autofree char *block = g_malloc (BLOCK);

  assay_job_set_stage (job, _ ("Reading"), 1.25 * (double) declared);
  for (guint64 done = 0; assay_job_check (job, error);)
    {
      const zip_int64_t got = zip_fread (part, block, BLOCK);

      if (got < 0)
        return fail_to_unzip (zip_file_get_error (part), NULL, error);
      if ((done += got) > declared)
        return assay_fail_damaged (_ ("a part is larger than it declares"), error);
      if (XML_Parse (self->expat, block, (int) got, got == 0) != XML_STATUS_OK)
        {
          const enum XML_Error code = XML_GetErrorCode (self->expat);

          if (self->error == NULL)
            return code == XML_ERROR_NO_MEMORY ? assay_fail_no_memory (error)
                                               : assay_fail_damaged (XML_ErrorString (code), error);
          g_propagate_error (error, g_steal_pointer (&self->error));
          return FALSE;
        }
      if (got == 0)
        return TRUE;
      assay_job_advance (job, (double) got);
    }
  return FALSE;
}

gboolean
assay_package_parse (const AssayPackage *self, const char *part, const AssayXmlHandler *handler,
                     gpointer data, GError **error)
{
  g_autoptr (zip_file_t) file = zip_fopen (self->zip, part, ZIP_FL_NOCASE);
  zip_stat_t status;

  if (file == NULL || zip_stat (self->zip, part, ZIP_FL_NOCASE, &status) != 0)
    return fail_to_unzip (zip_get_error (self->zip), part, error);
  if (!assay_memory_check ((double) status.size, _ ("the unpacked file"), error))
    return FALSE;

  g_autoptr (GString) text = g_string_new (NULL);
  Parser parser = { XML_ParserCreate (NULL), handler, data, text };

  if (parser.expat == NULL)
    return assay_fail_no_memory (error);
  XML_SetUserData (parser.expat, &parser);
  XML_SetElementHandler (parser.expat, start_cb, end_cb);
  XML_SetCharacterDataHandler (parser.expat, text_cb);
  XML_SetStartDoctypeDeclHandler (parser.expat, doctype_cb);

  const gboolean ok = feed (&parser, file, status.size, self->job, error);

  XML_ParserFree (parser.expat);
  return ok;
}
