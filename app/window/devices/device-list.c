#include "device-list.h"

#include <glib/gi18n-lib.h>

#include "parts.h"

static void
add_row (GtkWidget *list, const char *title, const char *subtitle)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);

  g_object_set (row, "title", title, "subtitle", subtitle, NULL);
  gtk_list_box_append (GTK_LIST_BOX (list), row);
}

static void
add_cpu (GtkWidget *list)
{
  const AssayCpuInfo *cpu = assay_devices_get_cpu ();
  g_autofree char *details = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "CPU · %u thread · %s", "CPU · %u threads · %s", cpu->threads),
      cpu->threads, assay_devices_describe_simd ());

  add_row (list, cpu->name, details);
}

static void
add_gpu (GtkWidget *list, const AssayGpuInfo *gpu)
{
  g_autofree char *memory = g_format_size_full (gpu->memory, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *details = g_strdup_printf (_ ("GPU %d · %s · compute capability %d.%d"),
                                              gpu->index, memory, gpu->major, gpu->minor);

  add_row (list, gpu->name, details);
}

void
assay_device_list_fill (GtkWidget *list, const AssayGpus *gpus)
{
  assay_container_clear (list);
  add_cpu (list);
  if (gpus == NULL)
    add_row (list, _ ("Looking for GPUs…"), "");
  else if (gpus->n == 0)
    add_row (list, _ ("No GPU"), gpus->why_none);
  for (guint i = 0; gpus != NULL && i < gpus->n; i++)
    add_gpu (list, &gpus->items[i]);
}
