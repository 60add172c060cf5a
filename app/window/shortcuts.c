#include "shortcuts.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#include "parts.h"

/* A row with only a title begins a group. With no action, the keys are bound elsewhere: by the
 * widget that they act in, or so that such a widget gets them first, as with Escape and Undo. */
typedef struct
{
  const char *title;
  const char *keys; /* Parted by spaces. */
  const char *action;
} Shortcut;

static const Shortcut of_window[] = {
  { N_ ("Data") },
  { N_ ("Open files"), "<Control>o", "win.open" },
  { N_ ("Paste a table"), "<Control><Shift>v", "win.paste-table" },
  { N_ ("Read the file again"), "<Control>r", "win.read-again" },
  { N_ ("Show the import preview"), "<Control>i", "win.reading-options" },
  { N_ ("Filter rows"), "<Control>f", "win.shape::where" },
  { N_ ("Add a column"), "<Control>d", "win.shape::define" },
  { N_ ("Close the data"), "<Control>w", "win.close-source" },

  { N_ ("Project") },
  { N_ ("Save"), "<Control>s", "win.save" },
  { N_ ("Save under another name"), "<Control><Shift>s", "win.save-as" },
  { N_ ("Undo"), "<Control>z" },
  { N_ ("Redo"), "<Control><Shift>z" },

  { N_ ("Running") },
  { N_ ("Go to the options"), "<Control>l", "win.focus-options" },
  { N_ ("Run"), "<Control>Return", "win.run" },
  { N_ ("Cancel, or dismiss an error"), "Escape" },
  { N_ ("Skip the CPU in a comparison"), "<Control>k", "win.skip-cpu" },
  { N_ ("Apply to many images"), "<Control>b", "win.batch" },

  { N_ ("Device") },
  { N_ ("Auto"), "<Control>1", "win.device::auto" },
  { N_ ("CPU"), "<Control>2", "win.device::cpu" },
  { N_ ("GPU"), "<Control>3", "win.device::gpu" },
  { N_ ("Compare"), "<Control>4", "win.device::compare" },
  { N_ ("Hybrid"), "<Control>5", "win.device::hybrid" },
  { N_ ("Devices and Speed"), "<Control><Shift>d", "win.devices" },

  { N_ ("Pages") },
  { N_ ("Figures"), "<Alt>1", "win.page::figures" },
  { N_ ("Tables"), "<Alt>2", "win.page::tables" },
  { N_ ("Data"), "<Alt>3", "win.page::data" },
  { N_ ("Plot"), "<Alt>4", "win.page::plot" },
  { N_ ("Compare"), "<Alt>5", "win.page::compare" },
  { N_ ("Next figure or table"), "<Control>Page_Down", "win.step(1)" },
  { N_ ("Previous figure or table"), "<Control>Page_Up", "win.step(-1)" },

  { N_ ("General") },
  { N_ ("Help on this analysis"), "F1", "win.help" },
  { N_ ("Keyboard shortcuts"), "<Control>question", "win.show-help-overlay" },
  { N_ ("Preferences"), "<Control>comma", "win.preferences" },
  { N_ ("Quit"), "<Control>q", "app.quit" },

  { N_ ("Results") },
  { N_ ("Show or hide the results"), "F9", "win.show-results" },
  { N_ ("Show or hide the timings"), "<Control>t", "win.show-timings" },
  { N_ ("Use the result as input"), "<Control>u", "win.use-as-input" },

  { N_ ("Copying") },
  { N_ ("Copy all values"), "<Control><Shift>c", "win.copy-results" },
  { N_ ("Copy the figure"), "<Control><Alt>c", "win.copy-figure" },
  { N_ ("Copy the table"), "<Control><Shift>t", "win.copy-table::tsv" },
  { N_ ("Copy as a command"), "<Control><Shift>k", "win.copy-command" },

  { N_ ("Exporting") },
  { N_ ("Export the figure"), "<Control>e", "win.prepare-figure" },
  { N_ ("Export the image"), "<Control>e", "win.export-image('')" },
  { N_ ("Export the table"), "<Control><Shift>e", "win.export-table" },
  { N_ ("Export everything"), "<Control><Alt>e", "win.export-all" },

  { N_ ("Runs") },
  { N_ ("Go to the list of runs"), "<Control>h", "win.focus-runs" },
  { N_ ("Pin or unpin the run"), "<Control>p", "win.pin" },
  { N_ ("Rename the run, in the list"), "F2" },
  { N_ ("Remove the run, in the list"), "Delete" },
  { N_ ("Show its menu, in the list"), "<Shift>F10" },

  { N_ ("Selected Rows") },
  { N_ ("Exclude them"), "<Control>Delete", "win.exclude-selection" },
  { N_ ("Keep only them"), "<Control><Shift>Delete", "win.keep-selection" },
  { N_ ("Bring them back"), "<Control><Alt>i", "win.include-selection" },
  { N_ ("Clear the selection"), "<Control><Shift>a", "win.clear-selection" },
  { N_ ("Go to the next one"), "F3", "win.find-selected(1)" },
  { N_ ("Go to the previous one"), "<Shift>F3", "win.find-selected(-1)" },
  { NULL },
};

static const Shortcut of_views[] = {
  { N_ ("In a Figure") },
  { N_ ("Zoom in or out"), "plus minus" },
  { N_ ("Show all of it"), "0" },
  { N_ ("Pan"), "Left Right Up Down" },
  { N_ ("Select by dragging"), "s" },
  { N_ ("Select the points in view"), "<Control>a" },
  { N_ ("Show its table"), "t" },

  { N_ ("In an Image") },
  { N_ ("Zoom in or out"), "plus minus" },
  { N_ ("Fit the view"), "0" },
  { N_ ("Enlarge so many times"), "1 2 4 8" },
  { N_ ("Pan"), "Left Right Up Down" },
  { N_ ("Pan across by a pixel"), "<Control>Left <Control>Right" },
  { N_ ("Pan up or down by a pixel"), "<Control>Up <Control>Down" },
  { N_ ("Move the divider"), "<Shift>Left <Shift>Right" },
  { N_ ("Turn the page"), "Page_Up Page_Down" },

  { N_ ("In a Table") },
  { N_ ("Move"), "Left Right Up Down" },
  { N_ ("Move by a page"), "Page_Up Page_Down" },
  { N_ ("First or last column"), "Home End" },
  { N_ ("First or last row"), "<Control>Home <Control>End" },
  { N_ ("Copy the cell"), "<Control>c" },

  { N_ ("Selecting in a Table") },
  { N_ ("Select or unselect the row"), "space" },
  { N_ ("Extend by a row"), "<Shift>Up <Shift>Down" },
  { N_ ("Extend by a page"), "<Shift>Page_Up <Shift>Page_Down" },
  { N_ ("Extend to the first row"), "<Control><Shift>Home" },
  { N_ ("Extend to the last row"), "<Control><Shift>End" },
  { N_ ("Select all rows"), "<Control>a" },
  { NULL },
};

void
assay_shortcuts_install (GtkApplication *application)
{
  for (const Shortcut *row = of_window; row->title != NULL; row++)
    if (row->action != NULL)
      {
        /* The keypad has a Return of its own. */
        g_autoptr (GString) twin = g_string_new (row->keys);
        const gboolean has_twin = g_string_replace (twin, "Return", "KP_Enter", 1) > 0;

        gtk_application_set_accels_for_action (
            application, row->action,
            (const char *[]){ row->keys, has_twin ? twin->str : NULL, NULL });
      }
}

static GtkWidget *
row_new (const Shortcut *shortcut)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), _ (shortcut->title));
  adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                             g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", shortcut->keys,
                                           "valign", GTK_ALIGN_CENTER, NULL));
  return row;
}

static void
add_page (AdwPreferencesWindow *window, const char *title, const char *icon, const Shortcut *row)
{
  AdwPreferencesPage *page = g_object_new (ADW_TYPE_PREFERENCES_PAGE, "title", title, "icon-name",
                                           icon, "use-underline", TRUE, NULL);

  while (row->title != NULL)
    {
      g_autofree char *heading = g_markup_escape_text (_ (row->title), -1);
      AdwPreferencesGroup *group =
          g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", heading, NULL);

      for (row++; row->keys != NULL; row++)
        adw_preferences_group_add (group, row_new (row));
      adw_preferences_page_add (page, group);
    }
  adw_preferences_window_add (window, page);
}

/* Unlike GtkShortcutsWindow, this one scrolls on a small screen. It too can be searched. */
void
assay_shortcuts_window_present (GtkWindow *parent)
{
  AdwPreferencesWindow *window =
      g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Keyboard Shortcuts"), "transient-for",
                    parent, "modal", TRUE, "destroy-with-parent", TRUE, "default-width", 640,
                    "default-height", 660, NULL);

  add_page (window, _ ("_Window Keys"), "assay-data-symbolic", of_window);
  add_page (window, _ ("_View Keys"), "assay-figures-symbolic", of_views);
  assay_preferences_window_name_search (window);
  gtk_window_present (GTK_WINDOW (window));
}
