/* Which analysis is offered first, by what a table looks like. */
#include "base/random.h"
#include "harness.h"

/* In `row`, # is the row's number, and ? a number at random. */
static void
assert_leads (Fixture *fixture, const char *header, const char *row, const char *expected)
{
  g_autoptr (GString) text = g_string_new (header);
  GtkListBox *list = gui_find (gui_find (fixture->window, "offers"), "list");

  for (guint i = 1; i <= 60; i++)
    {
      g_string_append_c (text, '\n');
      for (const char *at = row; *at != '\0'; at++)
        if (*at == '#')
          g_string_append_printf (text, "%u", i);
        else if (*at == '?')
          g_string_append_printf (text, "%u.5", (guint) (assay_random (1, text->len) % 80));
        else
          g_string_append_c (text, *at);
    }
  gui_open (fixture, "table.csv", text->str);
  g_assert_cmpstr (assay_document_get_current (fixture->document)->chosen->plugin->name, ==,
                   expected);
  g_assert_cmpstr (gtk_widget_get_name (GTK_WIDGET (gtk_list_box_get_row_at_index (list, 0))), ==,
                   expected);
  gui_activate (fixture, "close-source");
}

static void
test_first_offer (Fixture *fixture)
{
  assert_leads (fixture, "level", "?", "recurrence");
  assert_leads (fixture, "time (s),probe,beat", "#.5,?,?", "regression");
  assert_leads (fixture, "time (s),level", "#.5,?", "recurrence");
  assert_leads (fixture, "no,year,month,day,wind,heat,rain", "#,2020,1,1,?,?,?", "recurrence");
  assert_leads (fixture, "star,heat,light", "#,?,?", "regression");
  assert_leads (fixture, "a,b,c,y", "?,?,?,?", "regression");
  assert_leads (fixture, "length,width,mass,kind,year", "?,?,?,gull,2020", "cluster");
  assert_leads (fixture, "time,I,Q", "#,?,?", "beat");
  assert_leads (fixture, "ra,dec", "?,?", "correlation");
}

int
main (int argc, char **argv)
{
  gui_test_init (&argc, &argv);
  gui_add_test ("/window/first-offer", test_first_offer);
  return g_test_run ();
}
