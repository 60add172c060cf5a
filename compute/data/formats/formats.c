#include "data/formats/formats.h"

#include <dlfcn.h>
#include <glib/gi18n-lib.h>
#include <string.h>

#include "base/paths.h"

#define FIRST_BYTES 4096

#define OPTIONS(...) ((const char *const[]){ "missing", __VA_ARGS__ })

static const AssayFileFormat text = {
  "text",
  OPTIONS ("delimiter", "decimal", "skip", "header", "comment", "encoding", "date-order", NULL),
  assay_read_text,
};
static const AssayFileFormat json = { "json", OPTIONS ("decimal", "encoding", "date-order", NULL),
                                      assay_read_json };
static const AssayFileFormat npy = { "npy", OPTIONS (NULL), assay_read_npy };
static const AssayFileFormat xlsx = { "xlsx", OPTIONS ("sheet", "decimal", "skip", "header",
                                                       "date-order", NULL) };
static const AssayFileFormat fits = { "fits", OPTIONS ("hdu", NULL) };
static const AssayFileFormat netcdf = { "netcdf", OPTIONS ("variable", NULL) };

#define NO_OPTIONS ((const char *const[]){ NULL })

static const AssayFileFormat png = { "png", NO_OPTIONS, assay_read_png, .is_image = TRUE };
static const AssayFileFormat jpeg = { "jpeg", NO_OPTIONS, .is_image = TRUE };
static const AssayFileFormat tiff = { "tiff", NO_OPTIONS, .is_image = TRUE };

/* An underscore stands for any byte. */
#define MAGIC(bytes) bytes, sizeof (bytes) - 1

#define UNPACK N_ ("Of packed files only gzip is read, one layer deep. Unpack this one first.")
#define CONVERT N_ ("%s images are not read. Convert this one to PNG or TIFF.")
#define EXPORT N_ ("This format (Parquet, Arrow or MATLAB) is not read. Export the table as CSV.")

typedef struct
{
  const char *magic;
  gsize size;
  const AssayFileFormat *format;
  const char *refusal;
  const char *picture; /* The name of a format of images that is not read. */
} Signature;

static const Signature signatures[] = {
  { MAGIC ("\x93NUMPY"), &npy },
  { MAGIC ("PK\3\4"), &xlsx },
  { MAGIC ("SIMPLE  ="), &fits },
  { MAGIC ("CDF\1"), &netcdf },
  { MAGIC ("CDF\2"), &netcdf },
  { MAGIC ("CDF\5"), &netcdf },
  { MAGIC ("\x89HDF\r\n\x1a\n"), &netcdf },
  { MAGIC ("\xd0\xcf\x11\xe0"), NULL,
    N_ ("This is an old .xls workbook, or one with a password. Save it as xlsx with none.") },
  { MAGIC ("\x1f\x8b"), NULL, UNPACK },
  { MAGIC ("BZh91AY"), NULL, UNPACK },
  { MAGIC ("\3757zXZ"), NULL, UNPACK },
  { MAGIC ("\x28\xb5\x2f\xfd"), NULL, UNPACK },
  { MAGIC ("\x89PNG"), &png },
  { MAGIC ("\xff\xd8\xff"), &jpeg },
  { MAGIC ("II*\0____"), &tiff },
  { MAGIC ("MM\0*____"), &tiff },
  { MAGIC ("II+\0\10\0\0\0"), &tiff },
  { MAGIC ("MM\0+\0\10\0\0"), &tiff },
  { MAGIC ("GIF87a"), NULL, CONVERT, "GIF" },
  { MAGIC ("GIF89a"), NULL, CONVERT, "GIF" },
  { MAGIC ("RIFF____WEBP"), NULL, CONVERT, "WebP" },
  { MAGIC ("BM____\0\0\0\0"), NULL, CONVERT, "BMP" },
  { MAGIC ("\0\0\0_ftyphei"), NULL, CONVERT, "HEIF" },
  { MAGIC ("\0\0\0_ftypmif1"), NULL, CONVERT, "HEIF" },
  { MAGIC ("\0\0\0_ftypavi"), NULL, CONVERT, "AVIF" },
  { MAGIC ("\0\0\0\14jP  "), NULL, CONVERT, "JPEG 2000" },
  { MAGIC ("\0\0\0\14JXL "), NULL, CONVERT, "JPEG XL" },
  { MAGIC ("v/1\1"), NULL, CONVERT, "OpenEXR" },
  { MAGIC ("8BPS\0"), NULL, CONVERT, "Photoshop" },
  { MAGIC ("%PDF-"), NULL, N_ ("This is a PDF document, not a table or an image.") },
  { MAGIC ("PAR1\x15"), NULL, EXPORT },
  { MAGIC ("ARROW1\0"), NULL, EXPORT },
  { MAGIC ("MATLAB 5.0 MAT"), NULL, EXPORT },
  { MAGIC ("MATLAB 7.3 MAT"), NULL, EXPORT },
};

static const Signature *
find_signature (const char *bytes, gsize size)
{
  for (const Signature *it = signatures; it < signatures + G_N_ELEMENTS (signatures); it++)
    {
      gsize i = 0;

      while (i < MIN (size, it->size) && (it->magic[i] == '_' || it->magic[i] == bytes[i]))
        i++;
      if (i == it->size)
        return it;
    }
  return NULL;
}

gboolean
assay_file_is_picture (const AssayFile *file)
{
  char bytes[FIRST_BYTES];
  const gsize size = MIN (sizeof bytes, assay_file_get_size (file));
  const Signature *found =
      assay_file_read (file, 0, size, bytes, NULL) ? find_signature (bytes, size) : NULL;

  return found != NULL
         && (found->format != NULL ? found->format->is_image : found->picture != NULL);
}

/* Whether the text starts with {, [{, or [[ and a value, in any Unicode encoding. */
static gboolean
looks_like_json (const char *bytes, gsize size)
{
  guint arrays = 0;

  for (gsize i = 0; i < size; i++)
    if (bytes[i] == '[' && arrays < 2)
      arrays++;
    else if (strchr (i < 4 ? " \t\r\n\xef\xbb\xbf\xfe\xff" : " \t\r\n", bytes[i]) == NULL)
      return arrays < 2 ? bytes[i] == '{' : strchr ("\"-0123456789", bytes[i]) != NULL;
  return FALSE;
}

const AssayFileFormat *
assay_file_format_recognise (const AssayFile *file, const AssayReadOptions *options, GError **error)
{
  char bytes[FIRST_BYTES];
  const gsize size = MIN (sizeof bytes, assay_file_get_size (file));

  if (!assay_file_read (file, 0, size, bytes, error))
    return NULL;

  const Signature *found = find_signature (bytes, size);
  if (found != NULL && found->format == NULL)
    g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT, _ (found->refusal), found->picture);
  if (found != NULL)
    return found->format;

  /* These two options are the way to read text whose title starts with a brace. */
  if (options->skip == 0 && options->delimiter == 0 && looks_like_json (bytes, size))
    return &json;
  return &text;
}

/* The module is never unloaded: streamed columns go on calling into it. */
gpointer
assay_format_load_function (const char *name, const char *symbol, GError **error)
{
  g_autofree char *folder = assay_find_folder (ASSAY_FOLDER_FORMATS);
  g_autofree char *path = g_strdup_printf ("%s/%s.so", folder, name);
  Dl_info library;

  /* A module takes its symbols from this library, which a host like R loads privately. */
  if (dladdr (&text, &library) != 0)
    dlopen (library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);

  void *module = dlopen (path, RTLD_LAZY);
  gpointer function = module != NULL ? dlsym (module, symbol) : NULL;

  if (function == NULL)
    g_set_error (error, ASSAY_ERROR, ASSAY_ERROR_INPUT,
                 _ ("The module for %s files cannot be loaded (%s). Install Assay again."), name,
                 dlerror ());
  return function;
}

gboolean
assay_file_format_read (const AssayFileFormat *self, AssayReading *reading, GError **error)
{
  g_autofree char *symbol = g_strconcat ("assay_read_", self->name, NULL);
  const AssayReadFunc read =
      self->read != NULL ? self->read
                         : (AssayReadFunc) assay_format_load_function (self->name, symbol, error);

  return read != NULL && read (reading, error);
}
