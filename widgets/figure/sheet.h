/* A figure laid out for paper, at the size and with the ranges of its style. Lines, markers and
 * margins are scaled with the text, so a small figure is the screen's in miniature. A sheet has
 * fonts, and so stays on the thread that made it. */
#pragma once

#include "data/output.h"
#include "figure/scene.h"
#include "figure/timing-summary.h"

#define ASSAY_MM_PER_INCH 25.4
#define ASSAY_POINTS_PER_INCH 72

/* What the style set, or else what was chosen. */
typedef struct
{
  double width, height; /* In mm. */
  double font_size;     /* In points. */
  double dpi;
} AssaySheetSize;

typedef struct
{
  AssaySheetSize size;
  AssayScene *scene;
  AssayRect area;             /* The logical pixels that the paper shows. */
  AssayTimingSummary timings; /* With no bars, unless the style asks for them. */
} AssaySheet;

/* The axes on which `viewport` is zoomed show what it does. `timed` gives the timings. Either may
 * be NULL. Reads all the data. A style that cannot be met is an ASSAY_ERROR_USAGE. */
AssaySheet *assay_sheet_new (const AssayFigure *figure, const AssayViewport *viewport,
                             const AssayResult *timed, AssayFigureFormat format,
                             GCancellable *cancellable, GError **error);
void assay_sheet_free (AssaySheet *self);

/* Makes the bitmaps of dense layers at this resolution, and paints the whole sheet with its top
 * left corner at the origin. An inch is `inch` long on `cr`. */
gboolean assay_sheet_paint (AssaySheet *self, cairo_t *cr, double inch, double dpi,
                            GCancellable *cancellable, GError **error);

/* These are in figure-export.c. The first gives an image surface. */
cairo_surface_t *assay_sheet_draw_image (AssaySheet *self, double dpi, GCancellable *cancellable,
                                         GError **error);
GBytes *assay_sheet_encode (AssaySheet *self, AssayFigureFormat format, GCancellable *cancellable,
                            GError **error);

/* Writes the file whole or not at all. */
gboolean assay_sheet_write (AssaySheet *self, const char *path, AssayFigureFormat format,
                            GCancellable *cancellable, GError **error);

/* Likewise, but may leave a PNG for another thread to compress and write, while the caller draws
 * the next figure. Gives NULL on failure, and else must be finished before `file` is published. */
typedef struct AssaySheetWriting AssaySheetWriting;

AssaySheetWriting *assay_sheet_begin_writing (AssaySheet *self, AssayPendingFile *file,
                                              AssayFigureFormat format, GCancellable *cancellable,
                                              GError **error);

/* Waits for the file, and frees `writing`, which may be NULL. */
gboolean assay_sheet_finish_writing (AssaySheetWriting *writing, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AssaySheet, assay_sheet_free)
