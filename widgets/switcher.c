#include "switcher.h"

#include <glib/gi18n-lib.h>

#include "parts.h"

struct _AssaySwitcher
{
  AdwBin parent_instance;

  GStrv titles;
  guint selected;
  GtkWidget *tabs, *drop_down;
};

G_DEFINE_FINAL_TYPE (AssaySwitcher, assay_switcher, ADW_TYPE_BIN)

static guint changed_signal;

static void
show_selected (AssaySwitcher *self)
{
  guint index = 0;

  for (GtkWidget *tab = gtk_widget_get_first_child (self->tabs); tab != NULL;
       tab = gtk_widget_get_next_sibling (tab))
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (tab), index++ == self->selected);
  gtk_drop_down_set_selected (GTK_DROP_DOWN (self->drop_down), self->selected);
}

static void
choose (AssaySwitcher *self, guint index)
{
  const gboolean changed = index != self->selected;

  self->selected = index;
  show_selected (self);
  if (changed)
    g_signal_emit (self, changed_signal, 0);
}

static void
tab_clicked_cb (AssaySwitcher *self, GObject *tab)
{
  choose (self, GPOINTER_TO_UINT (g_object_get_data (tab, "index")));
}

static void
dropped_cb (AssaySwitcher *self)
{
  choose (self, gtk_drop_down_get_selected (GTK_DROP_DOWN (self->drop_down)));
}

static void
assay_switcher_finalize (GObject *object)
{
  g_strfreev (ASSAY_SWITCHER (object)->titles);
  G_OBJECT_CLASS (assay_switcher_parent_class)->finalize (object);
}

static void
assay_switcher_class_init (AssaySwitcherClass *class)
{
  G_OBJECT_CLASS (class)->finalize = assay_switcher_finalize;
  changed_signal = g_signal_new ("changed", ASSAY_TYPE_SWITCHER, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (class), "switcher");
}

static void
assay_switcher_init (AssaySwitcher *self)
{
  AdwSqueezer *squeezer = ADW_SQUEEZER (adw_squeezer_new ());

  self->titles = g_new0 (char *, 1);
  self->tabs = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 2);
  self->drop_down = assay_drop_down_new (_ ("Show"));
  gtk_widget_set_halign (self->drop_down, GTK_ALIGN_START);
  g_signal_connect_swapped (self->drop_down, "notify::selected", G_CALLBACK (dropped_cb), self);
  adw_squeezer_add (squeezer, self->tabs);
  adw_squeezer_add (squeezer, self->drop_down);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (squeezer));
}

void
assay_switcher_set_titles (AssaySwitcher *self, const char *const *titles)
{
  if (g_strv_equal (titles, (const char *const *) self->titles))
    return;

  g_auto (GStrv) old = self->titles;
  const char *chosen = old[self->selected];

  self->titles = g_strdupv ((char **) titles);
  self->selected = 0;
  assay_container_clear (self->tabs);
  for (guint i = 0; titles[i] != NULL; i++)
    {
      GtkWidget *tab = gtk_toggle_button_new_with_label (titles[i]);

      if (g_strcmp0 (titles[i], chosen) == 0)
        self->selected = i;
      gtk_widget_add_css_class (tab, "flat");
      g_object_set_data (G_OBJECT (tab), "index", GUINT_TO_POINTER (i));
      g_signal_connect_swapped (tab, "clicked", G_CALLBACK (tab_clicked_cb), self);
      gtk_box_append (GTK_BOX (self->tabs), tab);
    }

  g_signal_handlers_block_by_func (self->drop_down, dropped_cb, self);
  assay_drop_down_fill (self->drop_down, titles, self->selected);
  show_selected (self);
  g_signal_handlers_unblock_by_func (self->drop_down, dropped_cb, self);
}

guint
assay_switcher_get_selected (AssaySwitcher *self)
{
  return self->selected;
}

void
assay_switcher_select (AssaySwitcher *self, guint index)
{
  choose (self, index);
}

void
assay_switcher_step (AssaySwitcher *self, int steps)
{
  const int n = (int) g_strv_length (self->titles);

  if (n > 0)
    choose (self, (((int) self->selected + steps) % n + n) % n);
}
