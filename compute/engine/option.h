/* An option is declared once, in a table that ends with { NULL }. Its flag, its line of --help,
 * its control in the window, its range check and its entry in `parameters` all come from that. */
#pragma once

#include <stddef.h>

#include "data/table.h"
#include "engine/settings.h"

typedef struct AssayInput AssayInput;

/* Each type with the C type of its field, and what the field holds when there is no value. */
typedef enum
{
  ASSAY_OPTION_FLAG,    /* gboolean */
  ASSAY_OPTION_INTEGER, /* gint64, ASSAY_UNSET; the k-th of `choices` gives ASSAY_KEYWORD (k) */
  ASSAY_OPTION_SEED,    /* guint64 */
  ASSAY_OPTION_SIZE,    /* guint64 bytes, 0; typed as 512M or 2G */
  ASSAY_OPTION_NUMBER,  /* double, NaN */
  ASSAY_OPTION_NUMBERS, /* AssayNumbers, none */
  ASSAY_OPTION_RANGE,   /* AssayRange, zeros; typed as A:B */
  ASSAY_OPTION_CHOICE,  /* int, an index into `choices`, -1 */
  ASSAY_OPTION_TEXT,    /* const char *, NULL */
  ASSAY_OPTION_COLUMNS, /* AssayColumns, none; of numbers unless `any_type`, or one of `choices` */
  ASSAY_OPTION_FILE,    /* AssayFileArgument, none; one of `choices` may stand for the file */
} AssayOptionType;

#define ASSAY_UNSET G_MININT64
#define ASSAY_KEYWORD(index) (-1 - (index))

typedef struct
{
  const double *items;
  gsize n;
} AssayNumbers;

typedef struct
{
  const AssayColumn *const *items;
  gsize n;
  const char *text;    /* As typed, for finding the same columns in another table; or NULL. */
  const char *keyword; /* The name of the choice that stands for them, or NULL. */
} AssayColumns;

/* From 1, both ends included. */
typedef struct
{
  gsize first, last;
} AssayRange;

/* What the file of an option holds. */
typedef enum
{
  ASSAY_FILE_DATA,  /* A table that is read with the same options as the inputs. */
  ASSAY_FILE_TABLE, /* A table of another kind, which those options are not for. */
  ASSAY_FILE_IMAGE,
  ASSAY_FILE_RESULT, /* The result.json of an earlier run; see assay_input_get_earlier(). */
} AssayFileKind;

/* The engine reads the file before the run, and lists it among the result's inputs. */
typedef struct
{
  const char *path;        /* NULL if no file is named. */
  const AssayInput *input; /* Likewise. */
  guint index;             /* Among the result's inputs. */
  int keyword;             /* The index of the choice that stands for a file, or -1. */
} AssayFileArgument;

typedef struct
{
  const char *name;  /* As typed. */
  const char *label; /* Translatable. */
} AssayChoice;

typedef struct
{
  const char *name;  /* The flag, without its dashes. */
  const char *label; /* Translatable, as are `help`, `unit`, `unset_label` and `one_of`. */
  const char *help;  /* One sentence. */
  AssayOptionType type;
  gsize offset; /* Of its field in the parameters' struct. */

  const char *initial;     /* The default as it would be typed, or NULL for no value. */
  const char *unset_label; /* What no value means: "Off", "All". */
  gboolean required;

  double min, max;            /* Of an integer or number; both 0 for no bounds. */
  gboolean open;              /* The bounds themselves are not allowed. */
  gsize max_items;            /* Of a list; 0 for any length. */
  const AssayChoice *choices; /* Ends with { NULL }. */
  guint input;                /* Whose columns these are; the last input if there are fewer. */
  gboolean any_type;          /* Columns of text will do too. */
  gboolean or_only_column;    /* If required and not given, it is the only numeric column. */
  AssayFileKind file_kind;
  gboolean repeatable;     /* Its text has a line for each time that it is given. */
  const char *placeholder; /* For its value in --help, if its type says too little. */

  /* Options with the same title here exclude each other. If none is given, the one with an
   * `initial` applies. */
  const char *one_of;

  /* For the window. */
  gboolean advanced;     /* Folded away at first. */
  const char *shown_if;  /* "NAME": while that option has a value; "NAME=A,B": one of these. */
  gboolean unset_is_all; /* With no columns given, the plugin takes every column of numbers. */
  const char *unit;
  const char *unit_of;           /* In the unit of this column option's first column. */
  double slider_min, slider_max; /* The usual range, if a slider suits; logarithmic if min > 0 and
                                    max is at least 100 times min. */
} AssayOption;

#define ASSAY_FIELD(kind, Struct, field)                                                           \
  .type = ASSAY_OPTION_##kind, .offset = offsetof (Struct, field)

const AssayOption *assay_options_find (const AssayOption *options, const char *name);

/* The place of the choice with this name, in any case, or -1. Either argument may be NULL. */
int assay_choices_find (const AssayChoice *choices, const char *text);

/* The text that applies: the given one, else the default, else NULL. */
const char *assay_option_get_text (const AssayOption *option, const AssayOption *options,
                                   const AssaySettings *settings);

/* Whether its `shown_if` holds. */
gboolean assay_option_applies (const AssayOption *option, const AssayOption *options,
                               const AssaySettings *settings);

/* A warning if it is set but does not apply, else NULL. */
char *assay_option_explain_idle (const AssayOption *option, const AssayOption *options,
                                 const AssaySettings *settings);

/* Checks one value by itself. Columns are looked up in `table`, unless that is NULL. */
gboolean assay_option_check (const AssayOption *option, const char *text, const AssayTable *table,
                             GError **error);

/* The allowed values in words ("from 1 to 100, or auto"), or NULL if any will do. */
char *assay_option_describe_values (const AssayOption *option);

/* Arguments: a table of options parsed into its struct. */
typedef struct AssayArguments AssayArguments;

/* Settings that are not in `options` are passed over. With no tables, columns are left empty. */
AssayArguments *assay_arguments_new (const AssayOption *options, gsize struct_size,
                                     const AssaySettings *settings, const AssayTable *const *tables,
                                     guint n_tables, GError **error);
void assay_arguments_free (AssayArguments *self);

/* The struct, which lives as long as `self`. */
gconstpointer assay_arguments_get (const AssayArguments *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssayArguments, assay_arguments_free)
