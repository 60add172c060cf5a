#include "figure/page-size.h"

#include "figure/samples.h"

/* In logical pixels. */
#define ROOMY_WIDTH 130
#define ROOMY_HEIGHT 70
#define ROOMY_FOR_ARROWS 180 /* Whose names stand inside the panel. */
#define LARGEST_SCREEN 8000
#define BOX_HEIGHT 8
#define MOST_NAMES_GIVEN_ROOM 24
#define MOST_BOXES_GIVEN_ROOM 72

/* A page of no set height grows by this factor, so many times, if that saves words. */
#define GROWTH 1.15
#define MOST_GROWTHS 6

/* A page on which every panel has room to be read. */
static AssayPoint
choose_screen_page (const AssayFigure *figure)
{
  guint n_panels;
  const AssayPanel *panels = assay_figure_get_panels (figure, &n_panels);
  AssayPoint page = { 760, 480 };

  for (const AssayPanel *panel = panels; panel < panels + n_panels; panel++)
    {
      page.x = MAX (page.x, MAX (100 + 300.0 * (panel->column + 1), panel->square ? 880 : 0));
      page.y = MAX (page.y, MAX (100 + 150.0 * (panel->row + 1), panel->square ? 760 : 0));
    }
  return (AssayPoint){ MIN (page.x, LARGEST_SCREEN), MIN (page.y, LARGEST_SCREEN) };
}

static void
arrange (AssayScene *scene, PangoContext *fonts, double width, double height)
{
  assay_scene_arrange (scene, &(AssayPage){ width, height, 1, assay_theme_get (FALSE), fonts });
}

/* The main panels of a scene, which all have one size. */
typedef struct
{
  AssayPoint size;
  guint rows;
  gboolean square;
  gsize names, boxes; /* The most names that stand on a y axis, and boxes beside them. */
} Panels;

static gsize
count_boxes (const AssayFigure *figure, guint panel)
{
  guint n;
  const AssayLayer *layers = assay_figure_get_layers (figure, panel, &n);
  gsize boxes = 0;

  for (guint i = 0; i < n; i++)
    if (layers[i].kind == ASSAY_LAYER_BOXES)
      boxes += assay_layer_count_samples (&layers[i]);
  return boxes;
}

static Panels
survey (const AssayScene *scene)
{
  guint n_axes;
  const AssayAxis *axes = assay_figure_get_axes (scene->figure, &n_axes);
  g_autoptr (GHashTable) rows = g_hash_table_new (NULL, NULL);
  Panels panels = { { ROOMY_WIDTH, ROOMY_HEIGHT } };

  for (guint i = 0; i < scene->layout->n_panels; i++)
    {
      const AssayPanelLayout *item = &scene->layout->panels[i];
      const AssayColumn *names = axes[item->panel->y_axis].names;

      if (item->panel->marginal)
        continue;
      g_hash_table_add (rows, GUINT_TO_POINTER (item->panel->row));
      panels.size = (AssayPoint){ item->projection.area.width, item->projection.area.height };
      panels.square |= item->panel->square;
      if (names == NULL)
        continue;
      panels.names = MAX (panels.names, assay_column_get_rows (names));
      panels.boxes = MAX (panels.boxes, count_boxes (scene->figure, i));
    }
  panels.rows = MAX (g_hash_table_size (rows), 1);
  return panels;
}

/* Wide panels are flatter than narrow ones, and so are those in a stack. */
static double
choose_panel_height (const Panels *panels, double line_height)
{
  const double width = panels->size.x;
  const double pleasing =
      panels->rows == 1 ? MIN (width, 0.3 * width + 140) : MIN (0.85 * width, 0.12 * width + 90);
  const double for_names = line_height * (double) MIN (panels->names, MOST_NAMES_GIVEN_ROOM);
  const double for_boxes = BOX_HEIGHT * (double) MIN (panels->boxes, MOST_BOXES_GIVEN_ROOM);

  return round (fmax (fmax (pleasing, ROOMY_HEIGHT), fmax (for_names, for_boxes)));
}

/* Square panels take what they need of a tall page. Others get their height in a few steps, since
 * margins change with it. */
static void
arrange_at_width (AssayScene *scene, PangoContext *fonts, double width)
{
  arrange (scene, fonts, width, width);

  Panels panels = survey (scene);

  if (panels.square)
    arrange (scene, fonts, width, 1.3 * width * panels.rows);
  for (int step = 0; step < 3 && !panels.square; step++)
    {
      const double lack = choose_panel_height (&panels, scene->layout->line_height) - panels.size.y;

      if (lack == 0)
        break;
      arrange (scene, fonts, width, scene->layout->bounds.height + lack * panels.rows);
      panels = survey (scene);
    }
}

/* Takes the least height at which the fewest labels are cut. */
static void
grow_for_words (AssayScene *scene)
{
  const AssayPage page = scene->page;
  guint fewest = assay_figure_layout_count_cuts (scene->layout, page.fonts);
  double best = page.height;

  for (int step = 1; step <= MOST_GROWTHS && fewest > 0; step++)
    {
      arrange (scene, page.fonts, page.width, round (page.height * pow (GROWTH, step)));

      const guint cuts = assay_figure_layout_count_cuts (scene->layout, page.fonts);

      if (cuts < fewest)
        {
          fewest = cuts;
          best = scene->page.height;
        }
    }
  if (best != scene->page.height)
    arrange (scene, page.fonts, page.width, best);
}

void
assay_scene_arrange_for_paper (AssayScene *scene, PangoContext *fonts, double width, double height)
{
  const AssayPoint screen = choose_screen_page (scene->figure);

  if (isnan (width) && isnan (height))
    arrange (scene, fonts, screen.x, screen.y);
  else if (isnan (height))
    arrange_at_width (scene, fonts, width);
  else
    arrange (scene, fonts, isnan (width) ? height * screen.x / screen.y : width, height);
  if (isnan (height))
    grow_for_words (scene);
}

gboolean
assay_scene_is_roomy (const AssayScene *scene)
{
  const Panels panels = survey (scene);
  AssayPoint needed = { ROOMY_WIDTH, ROOMY_HEIGHT };

  for (guint i = 0; i < scene->n_layers; i++)
    if (scene->layers[i].layer->arrow)
      needed = (AssayPoint){ ROOMY_FOR_ARROWS, ROOMY_FOR_ARROWS };
  return panels.size.x >= needed.x && panels.size.y >= needed.y
         && assay_figure_layout_count_cuts (scene->layout, scene->page.fonts) == 0;
}
