/* Which columns were taken, and what looks wrong with the catalogues. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/format.h"
#include "study.h"

/* A field that is taller than this, in degrees, and much narrower, may have its RA in hours. */
#define TALL_FIELD 36

/* Weights that add up to less than this share of their magnitudes nearly cancel. */
#define CANCELLING_SHARE 0.01

/* Among fewer rows, one weight may outweigh the others by chance. */
#define FEWEST_ROWS_WITH_STRAY 20

/* Data are clustered, so only a large share of randoms far from them means anything. */
#define MANY_RANDOMS 0.25

/* A cut of the data alone is a likelier cause than chance, so there less is enough. */
#define MANY_RANDOMS_AFTER_CUT 0.03

/* Ranges of redshifts that differ by this factor are in different units. */
#define OTHER_UNIT 1000

/* One catalogue, as it is spoken of. */
typedef struct
{
  AssayResult *result;
  const char *title;
  const Catalogue *catalogue;
  const Layout *layout;
} Subject;

static const char *
get_name (const Subject *self, Role role)
{
  return assay_column_get_name (self->layout->columns[role]);
}

static void
note_columns (const Subject *self)
{
  static const char *const phrases[N_ROLES] = {
    [ROLE_Z] = N_ (", z from “%s”"),
    [ROLE_WEIGHT] = N_ (", weights from “%s”"),
    [ROLE_PATCH] = N_ (", patches from “%s”"),
  };
  g_autoptr (GString) others = g_string_new (NULL);

  for (Role role = N_COORDS; role < N_ROLES; role++)
    if (self->layout->columns[role] != NULL)
      g_string_append_printf (others, _ (phrases[role]), get_name (self, role));
    else if (role == ROLE_WEIGHT)
      g_string_append (others, _ (", no weights"));

  assay_result_note (self->result, _ ("%s: RA from “%s” in %s, Dec from “%s” in %s%s."),
                     self->title, get_name (self, ROLE_RA),
                     _ (angle_units[self->layout->units[ROLE_RA]].plural),
                     get_name (self, ROLE_DEC),
                     _ (angle_units[self->layout->units[ROLE_DEC]].plural), others->str);
  if (self->catalogue->dropped > 0)
    assay_result_note (self->result,
                       g_dngettext (GETTEXT_PACKAGE, "%s: %s row with a missing value is left out.",
                                    "%s: %s rows with a missing value are left out.",
                                    self->catalogue->dropped),
                       self->title, assay_format_count (self->catalogue->dropped).text);
}

static void
check_stated_unit (const Subject *self, Role role)
{
  const char *stated = assay_column_get_unit (self->layout->columns[role]);
  const AngleUnit taken = self->layout->units[role];
  AngleUnit unit = taken;

  if (stated == NULL)
    return;
  if (self->layout->origins[role] == UNIT_ASSUMED)
    assay_result_warn (self->result,
                       _ ("%s: the unit “%s” of column “%s” is not known, and was taken as "
                          "degrees. If that is wrong, set --coord-units."),
                       self->title, stated, get_name (self, role));
  else if (angle_unit_parse (stated, &unit) && unit != taken
           && self->layout->origins[role] == UNIT_OF_OPTION)
    assay_result_warn (self->result,
                       _ ("%s: the file says that column “%s” is in %s, but --coord-units makes "
                          "it %s."),
                       self->title, get_name (self, role), _ (angle_units[unit].plural),
                       _ (angle_units[taken].plural));
}

static void
check_coordinates (const Subject *self)
{
  const Layout *layout = self->layout;
  const Range ra = self->catalogue->ranges[ROLE_RA], dec = self->catalogue->ranges[ROLE_DEC];
  const gboolean assumed = layout->origins[ROLE_RA] == UNIT_ASSUMED;
  const AngleUnitInfo *unit = &angle_units[layout->units[ROLE_RA]];

  if (columns_has_usual_name (layout->columns[ROLE_RA], ROLE_DEC)
      || columns_has_usual_name (layout->columns[ROLE_DEC], ROLE_RA))
    assay_result_warn (self->result,
                       _ ("%s: by their names, “%s” as RA and “%s” as Dec are swapped. Check --ra "
                          "and --dec."),
                       self->title, get_name (self, ROLE_RA), get_name (self, ROLE_DEC));

  if (assumed && range_get_magnitude (ra) <= 2.001 * G_PI
      && range_get_magnitude (dec) <= 0.501 * G_PI)
    assay_result_warn (self->result,
                       _ ("%s: the positions were taken as degrees, but all would also fit "
                          "radians. Set --coord-units to say which they are."),
                       self->title);
  else if (assumed && ra.low >= 0 && ra.high <= 24 && dec.high - dec.low > TALL_FIELD)
    assay_result_warn (self->result,
                       _ ("%s: RA was taken as degrees, but stays within 0 to 24 and may be in "
                          "hours. Set --coord-units to say which it is."),
                       self->title);
  else if (layout->units[ROLE_RA] != UNIT_DEGREES && range_get_magnitude (ra) > 4 * unit->half_turn)
    assay_result_warn (self->result,
                       layout->origins[ROLE_RA] == UNIT_OF_TEXT
                           ? _ ("%s: RA goes round the sky more than twice in %s, as text always "
                                "is. Give an RA in degrees as numbers.")
                           : _ ("%s: RA goes round the sky more than twice in %s. Check "
                                "--coord-units."),
                       self->title, _ (unit->plural));
}

static void
check_weights (const Subject *self, const Weighing *weighing)
{
  const Range range = self->catalogue->ranges[ROLE_WEIGHT];
  const double largest = range_get_magnitude (range);

  if (self->layout->columns[ROLE_WEIGHT] == NULL)
    return;
  if (self->catalogue->n >= FEWEST_ROWS_WITH_STRAY && largest > weighing->absolute / 2)
    assay_result_warn (self->result,
                       _ ("%s: one weight in column “%s”, %s, outweighs all others together, so "
                          "the result and its errors mean little. If it stands for a gap, list it "
                          "in --missing."),
                       self->title, get_name (self, ROLE_WEIGHT),
                       assay_format_exact (largest == range.high ? range.high : range.low).text);
  else if (fabs (weighing->whole.of_order[1]) < CANCELLING_SHARE * weighing->absolute)
    assay_result_warn (self->result,
                       _ ("%s: the weights of column “%s” nearly cancel, so their sum normalises "
                          "the counts poorly. Check --weight."),
                       self->title, get_name (self, ROLE_WEIGHT));
}

static void
check_redshifts (const Subject *self, const Study *study)
{
  const Range own = self->catalogue->ranges[ROLE_Z];
  const Range first = study->catalogues[SLOT_DATA]->ranges[ROLE_Z];
  const double span = own.high - own.low, first_span = first.high - first.low;
  const double dz_max = study->params->dz_max;

  if (self->catalogue == study->catalogues[SLOT_DATA])
    {
      if (span > 10 * OTHER_UNIT * dz_max)
        assay_result_warn (self->result,
                           _ ("--dz-max is %s, but column “%s” runs from %s to %s. Give it in that "
                              "column's own unit."),
                           assay_format_rounded (dz_max, 4).text, get_name (self, ROLE_Z),
                           assay_format_rounded (own.low, 4).text,
                           assay_format_rounded (own.high, 4).text);
    }
  else if (own.low > first.high + dz_max || own.high < first.low - dz_max
           || span > OTHER_UNIT * first_span || first_span > OTHER_UNIT * span)
    assay_result_warn (self->result,
                       _ ("%s: z runs from %s to %s, but in the data from %s to %s. Check that "
                          "--z finds the same quantity in every file."),
                       self->title, assay_format_rounded (own.low, 4).text,
                       assay_format_rounded (own.high, 4).text,
                       assay_format_rounded (first.low, 4).text,
                       assay_format_rounded (first.high, 4).text);
}

static gboolean
is_cut (const Catalogue *catalogue)
{
  const AssayColumn *ra = catalogue->layout.columns[ROLE_RA];

  return ra != NULL
         && assay_column_get_rows (ra) < assay_column_get_rows (assay_column_get_uncut (ra));
}

static gboolean
check_footprint (const Study *study, Slot data, Slot randoms, GError **error)
{
  const Catalogue *const *catalogues = (const Catalogue *const *) study->catalogues;
  double share;

  if (!footprint_find_share_outside (catalogues[data], catalogues[randoms], study->job, &share,
                                     error))
    return FALSE;
  if (share > 0)
    {
      assay_result_warn (study->result,
                         _ ("%s: about %s%% of the rows lie far outside the randoms' footprint, "
                            "which biases the result. See the sky map, and check that the randoms "
                            "are for this field and in the same units."),
                         slot_get_title (data), assay_format_rounded (100 * share, 2).text);
      return TRUE;
    }

  if (!footprint_find_share_outside (catalogues[randoms], catalogues[data], study->job, &share,
                                     error))
    return FALSE;
  if (share > MANY_RANDOMS_AFTER_CUT && is_cut (catalogues[data]) && !is_cut (catalogues[randoms]))
    assay_result_warn (study->result,
                       _ ("%s: rows were left out, and about %s%% of the randoms lie far from the "
                          "rest. A part of the sky must be taken out of the randoms too, or the "
                          "result is too high."),
                       slot_get_title (data), assay_format_rounded (100 * share, 2).text);
  else if (share > MANY_RANDOMS)
    assay_result_warn (study->result,
                       _ ("%s: about %s%% of the randoms lie far from every row. If the survey "
                          "did not look there, the result is too high. See the sky map."),
                       slot_get_title (data), assay_format_rounded (100 * share, 2).text);
  return TRUE;
}

gboolean
remarks_on_catalogues (const Study *study, GError **error)
{
  for (Slot slot = 0; slot < N_SLOTS; slot++)
    {
      const Catalogue *catalogue = study->catalogues[slot];

      if (plan_get_table (study->call, slot) == NULL)
        continue;

      const Subject subject = { study->result, slot_get_title (slot), catalogue,
                                &catalogue->layout };

      note_columns (&subject);
      check_stated_unit (&subject, ROLE_RA);
      check_stated_unit (&subject, ROLE_DEC);
      check_coordinates (&subject);
      check_weights (&subject, &study->weighings[slot]);
      if (study->params->kind == KIND_REDSHIFT)
        check_redshifts (&subject, study);
    }

  if (study->catalogues[SLOT_RANDOMS] == NULL)
    return TRUE;
  return check_footprint (study, SLOT_DATA, SLOT_RANDOMS, error)
         && (study->catalogues[SLOT_DATA2] == NULL
             || check_footprint (study, SLOT_DATA2,
                                 study->catalogues[SLOT_RANDOMS2] ? SLOT_RANDOMS2 : SLOT_RANDOMS,
                                 error));
}
