#include "run-row.h"

#include <glib/gi18n-lib.h>

#include "parts.h"

struct _AssayRunRow
{
  GtkListBoxRow parent_instance;

  guint number;
  char *name;
  gboolean pinned;

  GtkWidget *number_label, *title, *subtitle, *pin;
  GtkWidget *popover; /* The menu or the name's entry, once one has been asked for. */
};

G_DEFINE_FINAL_TYPE (AssayRunRow, assay_run_row, GTK_TYPE_LIST_BOX_ROW)

static guint named_signal;

/* One that is still open would be kept alive by its grab, with no surface. */
static void
drop_popover (GtkWidget *popover)
{
  gtk_popover_popdown (GTK_POPOVER (popover));
  gtk_widget_unparent (popover);
}

static void
pop_up (AssayRunRow *self, GtkWidget *popover)
{
  g_clear_pointer (&self->popover, drop_popover);
  self->popover = popover;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  gtk_popover_set_has_arrow (GTK_POPOVER (popover), FALSE);
  gtk_widget_set_parent (popover, GTK_WIDGET (self));
  gtk_popover_popup (GTK_POPOVER (popover));
}

static void
append_item (AssayRunRow *self, GMenu *menu, const char *label, const char *action, const char *key)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "u", self->number);
  if (key != NULL)
    g_menu_item_set_attribute (item, "accel", "s", key);
  g_menu_append_item (menu, item);
}

static void
show_menu (AssayRunRow *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  append_item (self, menu, self->pinned ? _ ("Un_pin") : _ ("_Pin to Compare"), "win.pin-run",
               "<Control>p");
  append_item (self, menu, _ ("Re_name…"), "win.rename-run", "F2");
  append_item (self, menu, _ ("_Copy as Command"), "win.copy-run-command", NULL);
  append_item (self, menu, _ ("_Remove"), "win.remove-run", "Delete");
  pop_up (self, gtk_popover_menu_new_from_model (G_MENU_MODEL (menu)));
}

static void
name_entered_cb (AssayRunRow *self, GtkEditable *entry)
{
  gtk_popover_popdown (GTK_POPOVER (self->popover));
  gtk_widget_grab_focus (GTK_WIDGET (self));
  g_signal_emit (self, named_signal, 0, gtk_editable_get_text (entry));
}

void
assay_run_row_rename (AssayRunRow *self)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "name", "run_name", "text",
                                   self->name != NULL ? self->name : "", "placeholder-text",
                                   _ ("Name of the Run"), "max-length", 200, NULL);

  assay_widget_set_accessible_name (entry, _ ("Name of the Run"));
  g_signal_connect_swapped (entry, "activate", G_CALLBACK (name_entered_cb), self);
  pop_up (self, g_object_new (GTK_TYPE_POPOVER, "child", entry, NULL));
  gtk_widget_grab_focus (entry);
}

/* A key that the name's entry has no use for must not act on the run. */
static gboolean
key_cb (GtkWidget *widget, GVariant *action, gpointer data)
{
  AssayRunRow *self = ASSAY_RUN_ROW (widget);

  if (self->popover != NULL && gtk_widget_get_visible (self->popover))
    return FALSE;
  if (action == NULL)
    show_menu (self);
  else
    gtk_widget_activate_action (widget, g_variant_get_string (action, NULL), "u", self->number);
  return TRUE;
}

static void
assay_run_row_dispose (GObject *object)
{
  AssayRunRow *self = ASSAY_RUN_ROW (object);

  g_clear_pointer (&self->popover, drop_popover);
  g_clear_pointer (&self->name, g_free);
  G_OBJECT_CLASS (assay_run_row_parent_class)->dispose (object);
}

static void
assay_run_row_class_init (AssayRunRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = assay_run_row_dispose;
  named_signal = g_signal_new ("named", ASSAY_TYPE_RUN_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_STRING);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F2, 0, key_cb, "s", "win.rename-run");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Delete, 0, key_cb, "s", "win.remove-run");
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Menu, 0, key_cb, NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, key_cb, NULL);

  gtk_widget_class_set_template_from_resource (widget_class, ASSAY_UI ("run-row"));
  gtk_widget_class_bind_template_child (widget_class, AssayRunRow, number_label);
  gtk_widget_class_bind_template_child (widget_class, AssayRunRow, title);
  gtk_widget_class_bind_template_child (widget_class, AssayRunRow, subtitle);
  gtk_widget_class_bind_template_child (widget_class, AssayRunRow, pin);
  gtk_widget_class_bind_template_callback (widget_class, show_menu);
}

static void
assay_run_row_init (AssayRunRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

AssayRunRow *
assay_run_row_new (guint number)
{
  g_autofree char *text = g_strdup_printf ("%u", number);
  g_autofree char *name = g_strdup_printf ("run-%u", number);
  AssayRunRow *self = g_object_new (ASSAY_TYPE_RUN_ROW, "name", name, NULL);

  self->number = number;
  gtk_label_set_text (GTK_LABEL (self->number_label), text);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->pin), "u", number);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->pin), "win.pin-run");
  return self;
}

guint
assay_run_row_get_number (AssayRunRow *self)
{
  return self->number;
}

void
assay_run_row_show (AssayRunRow *self, const AssayRun *run, const char *title, const char *subtitle)
{
  g_autofree char *whole = g_strjoin ("\n", title, *subtitle != '\0' ? subtitle : NULL, NULL);
  g_autofree char *spoken = g_strdup_printf (
      run->pinned ? _ ("Run %u, pinned: %s") : _ ("Run %u: %s"), run->number, whole);
  const char *pin_label = run->pinned ? _ ("Unpin (Ctrl+P)") : _ ("Pin to Compare (Ctrl+P)");

  g_free (self->name);
  self->name = g_strdup (run->name);
  self->pinned = run->pinned;
  gtk_label_set_text (GTK_LABEL (self->title), title);
  assay_label_show (self->subtitle, *subtitle != '\0' ? subtitle : NULL);
  gtk_widget_set_tooltip_text (gtk_widget_get_parent (self->title), whole);
  assay_widget_set_accessible_name (GTK_WIDGET (self), spoken);
  assay_widget_set_class (self->pin, "pinned", run->pinned);
  gtk_widget_set_tooltip_text (self->pin, pin_label);
  assay_widget_set_accessible_name (self->pin, pin_label);
}
