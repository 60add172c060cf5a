/* Prepares a cube of tiles for counting triangles: the links along its three sides. Included once
 * for each instruction set. */
#pragma once

#include "correlation/cpu-masks.h"

/* Swaps the corners of ever smaller squares of bits. */
TARGET static inline void
transpose (const Masks from, Masks to)
{
  guint32 keep = 0x0000FFFF;

  memcpy (to, from, sizeof (Masks));
#pragma GCC unroll 5
  for (gsize side = TILE / 2; side > 0; side /= 2, keep ^= keep << side)
    for (gsize first = 0; first < TILE; first += 2 * side)
      for (gsize i = first; i < first + side; i++)
        {
          const guint32 change = (to[i] >> side ^ to[i + side]) & keep;

          to[i] ^= change << side;
          to[i + side] ^= change;
        }
}

/* The amount of the points in each mask. */
TARGET static inline void
measure_masks (const Cube *cube, const Corner *corner, const Masks masks,
               CorrelationWeight *amounts)
{
  if (!cube->weighing)
    {
      for (gsize i = 0; i < TILE; i++)
        amounts[i] = count_bits (masks[i]);
      return;
    }

  memset (amounts, 0, TILE * sizeof *amounts);
  for (guint32 rest = find_filled (masks); rest != 0;)
    {
      const guint32 i = correlation_take_bit (&rest);

      amounts[i] = correlation_weigh (corner->scales, masks[i]);
    }
}

TARGET static void
make_layers (const Work *work, Cube *cube, Link *link, const Corner *start, const Corner *end,
             const Frame *frame, gboolean same)
{
  const CorrelationRuler *ruler = &work->task->separation;
  Sorter sorter;
  Masks turned;

  link->layers = &cube->layers[cube->n_layers];
  sorter_init (&sorter, frame, &start->tile, same);
  for (guint32 slot = link->slots.low; slot <= MIN (link->slots.high, ruler->n); slot++)
    {
      Layer *layer = &cube->layers[cube->n_layers];

      sorter_take (&sorter, ruler, link->slots, slot, layer->masks);

      const guint32 n_pairs = slot > 0 ? count_masks (layer->masks) : 0;
      if (n_pairs == 0)
        continue;

      link->bins |= 1U << (slot - 1);
      if (n_pairs == start->tile.box->n * end->tile.box->n)
        {
          link->layers = NULL;
          return;
        }
      link->n_pairs += n_pairs;
      layer->filled_rows = find_filled (layer->masks);
      transpose (layer->masks, turned);
      measure_masks (cube, end, layer->masks, layer->rows);
      measure_masks (cube, start, turned, layer->columns);
      cube->n_layers++;
    }
}

TARGET static void
note_link (Side *side, guint32 start, guint32 end)
{
  const Link *link = &side->links[start][end];

  side->linked[start] |= (guint32) (link->bins != 0) << end;
  side->whole[start] |= (guint32) (link->layers == NULL) << end;
  side->bins[start] |= link->bins;
  for (guint32 rest = link->bins; rest != 0;)
    side->in_bin[start][correlation_take_bit (&rest)] |= 1U << end;
}

TARGET static void
make_links (const Work *work, Cube *cube, guint32 index)
{
  const guint32 from = correlation_side_start (index), to = correlation_side_end (index);
  const gboolean within_group = correlation_side_is_within_group (work->unit, index);
  Side *side = cube->sides[index];

  for (guint32 j = 0; j < cube->n_tiles[to]; j++)
    {
      const Corner *end = &cube->corners[to][j];
      Frame frame;

      frame.tile.box = NULL;
      for (guint32 i = 0; i < cube->n_tiles[from]; i++)
        {
          const Corner *start = &cube->corners[from][i];
          const gboolean same = within_group && start->tile.box == end->tile.box;
          Link *link = &side->links[i][j];

          if (!(side->needed[i] >> j & 1))
            continue;
          if (!same && correlation_edges_in (link->slots) == 0)
            link->bins = 1U << (link->slots.low - 1);
          else
            {
              if (frame.tile.box == NULL)
                frame_init (&frame, &end->tile);
              make_layers (work, cube, link, start, end, &frame, same);
            }
          note_link (side, i, j);
        }
    }
}

/* Finds the tiles whose boxes are in range. Within a group, only later ones count. */
TARGET static void
find_near (const Work *work, Cube *cube, guint32 index, const CorrelationGroup *group)
{
  const CorrelationTask *task = work->task;
  const guint32 from = correlation_side_start (index), to = correlation_side_end (index);
  const gboolean within_group = correlation_side_is_within_group (work->unit, index);
  Side *side = cube->sides[index];

  memset (side->near, 0, sizeof *side - offsetof (Side, near));
  for (guint32 i = 0; i < cube->n_tiles[from]; i++)
    {
      const CorrelationBox *start = cube->corners[from][i].tile.box;
      const CorrelationReach within =
          correlation_get_reach (task, correlation_get_full_reach (task), start, &group->box);

      for (guint32 j = 0; j < cube->n_tiles[to] && !correlation_is_empty (task, within); j++)
        {
          const CorrelationBox *end = cube->corners[to][j].tile.box;

          if (within_group && end < start)
            continue;

          const CorrelationReach reach = correlation_get_reach (task, within, start, end);
          side->links[i][j] = (Link){ reach.separation };
          side->near[i] |= (guint32) !correlation_is_empty (task, reach) << j;
        }
    }
}

/* Only links in some triangle of near tiles are worth making. */
TARGET static void
find_needed (Cube *cube)
{
  for (guint32 p = 0; p < cube->n_tiles[0]; p++)
    for (guint32 rest = cube->sides[0]->near[p]; rest != 0;)
      {
        const guint32 q = correlation_take_bit (&rest);
        const guint32 thirds = cube->sides[1]->near[p] & cube->sides[2]->near[q];

        cube->sides[0]->needed[p] |= (guint32) (thirds != 0) << q;
        cube->sides[1]->needed[p] |= thirds;
        cube->sides[2]->needed[q] |= thirds;
      }
}

TARGET static void
corner_init (Corner *self, CorrelationTile tile, gboolean weighing)
{
  self->tile = tile;
  self->amount = weighing ? tile.box->weight : tile.box->n;
  for (gsize i = 0; i < TILE; i++)
    self->amounts[i] = weighing ? correlation_get_weight (&tile, i) : 1;
  if (weighing)
    make_scales (&tile, self->scales);
}

TARGET static void
cube_init (Cube *self, const Work *work, CorrelationCube part, gboolean weighing)
{
  const CorrelationGroup *groups[3];
  gboolean alike[2];

  self->weighing = weighing;
  self->n_layers = 0;
  for (guint32 corner = 0; corner < 3; corner++)
    {
      const CorrelationGroups *all = correlation_get_corner (work->task, corner);

      groups[corner] = correlation_get_group (all, work->unit->groups[corner]);

      const guint32 n = correlation_count_tiles (groups[corner]);
      self->n_tiles[corner] = MIN (n - MIN (n, part.first[corner]), part.side);
      for (guint32 i = 0; i < self->n_tiles[corner]; i++)
        corner_init (&self->corners[corner][i],
                     correlation_get_tile (all, groups[corner], part.first[corner] + i), weighing);
    }

  for (guint32 corner = 0; corner < 2; corner++)
    alike[corner] =
        work->unit->same_as_next[corner] && part.first[corner] == part.first[corner + 1];
  self->sides[0] = &self->own_sides[0];
  self->sides[1] = alike[1] ? self->sides[0] : &self->own_sides[1];
  self->sides[2] = alike[0] ? self->sides[1] : &self->own_sides[2];

  for (guint32 side = 0; side < 3; side++)
    if (self->sides[side] == &self->own_sides[side])
      find_near (work, self, side, groups[correlation_side_end (side)]);
  find_needed (self);
  for (guint32 side = 0; side < 3; side++)
    if (self->sides[side] == &self->own_sides[side])
      make_links (work, self, side);
}
