/* Taking a run further: its result as a new input, and its recipe as a command. */
#include <glib/gi18n-lib.h>

#include "model/sources.h"
#include "opening.h"
#include "parts.h"
#include "window-private.h"

/* A table or an image of a result. */
typedef struct
{
  const char *name, *title;
} Part;

/* The image or table in view. Behind a figure stands the longest table. */
static Part
find_part (AssayWindow *self, const AssayResult *result)
{
  const char *page = adw_view_stack_get_visible_child_name (assay_pages_get_stack (self->pages));
  const AssayNamedTable *shown =
      g_strcmp0 (page, "tables") == 0 ? assay_pages_get_table (self->pages) : NULL;
  guint n_tables = 0, n_images = 0;
  const AssayNamedTable *tables = assay_result_get_tables (result, &n_tables);
  const AssayNamedImage *images = assay_result_get_images (result, &n_images);
  const AssayNamedTable *longest = NULL;

  if (shown != NULL)
    return (Part){ shown->name, shown->title };
  if (n_images > 0)
    return (Part){ images->name, images->title };
  for (guint i = 0; i < n_tables; i++)
    if (longest == NULL
        || assay_table_get_rows (tables[i].table) >= assay_table_get_rows (longest->table))
      longest = &tables[i];
  return longest != NULL ? (Part){ longest->name, longest->title } : (Part){ NULL };
}

static void
use_as_input_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  AssayWindow *self = window;
  const AssayRun *run = assay_document_get_current_run (self->document);
  const Part part = find_part (self, run->result);

  assay_document_open_result (self->document, run, part.name, part.title);
  assay_pages_show (self->pages, "figures");
}

void
assay_window_copy_command (AssayWindow *self, const AssayRun *run)
{
  g_autoptr (AssayRecipe) recipe =
      run != NULL ? assay_recipe_ref (run->recipe) : assay_document_dup_recipe (self->document);
  g_autofree char *command = assay_recipe_format_command (recipe);
  g_autofree char *words = run != NULL
                               ? g_strdup_printf (_ ("Copied the command of run %u"), run->number)
                               : g_strdup (_ ("Copied the command for these options"));
  const AssayOrigin *changed = assay_document_find_changed_file (self->document, recipe);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), command);
  assay_window_toast (self, words);
  if (changed == NULL)
    return;

  g_autofree char *warning = g_strdup_printf (
      _ ("“%s” has changed or gone since it was read, so the copied command may not give the "
         "same values."),
      changed->title);

  assay_document_note (self->document, warning);
}

static void
copy_command_cb (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  assay_window_copy_command (window,
                             assay_document_get_current_run (ASSAY_WINDOW (window)->document));
}

static void
update_actions (AssayWindow *self)
{
  const AssayRun *run = assay_document_get_current_run (self->document);

  assay_window_enable (self, "use-as-input",
                       run != NULL && run->result != NULL
                           && find_part (self, run->result).name != NULL);
  assay_window_enable (self, "copy-command", assay_document_can_run (self->document));
}

/* It shows its name in place of its icon if there is none. */
static void
add_button (AssayWindow *self, const char *page, const char *icon, const char *action,
            const char *name, const char *tooltip)
{
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, icon != NULL ? "icon-name" : "label",
                                    icon != NULL ? icon : name, "action-name", action,
                                    "tooltip-text", tooltip, NULL);

  gtk_widget_add_css_class (button, "flat");
  assay_widget_set_accessible_name (button, name);
  assay_pages_add_button (self->pages, page, button);
}

static void
add_buttons (AssayWindow *self, const char *page, const char *chain_icon)
{
  add_button (self, page, chain_icon, "win.use-as-input", _ ("Use as Input"),
              _ ("Use the Result as Input (Ctrl+U)"));
  add_button (self, page, "assay-command-symbolic", "win.copy-command", _ ("Copy as Command"),
              _ ("Copy as Command (Ctrl+Shift+K)"));
}

void
assay_window_init_chaining (AssayWindow *self)
{
  static const GActionEntry actions[] = {
    { "use-as-input", use_as_input_cb },
    { "copy-command", copy_command_cb },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  add_buttons (self, "figures", "assay-chain-symbolic");
  add_buttons (self, "tables", NULL);
  assay_document_watch (self->document, self, NULL, G_CALLBACK (update_actions));
  update_actions (self);
}
