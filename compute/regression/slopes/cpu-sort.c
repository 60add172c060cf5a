/* The merge sort of a step on the CPU. It moves only the items where two runs overlap, so a cut
 * near the base costs little. */
#include "regression/slopes/cpu.h"

#include "base/random.h"

#define MOST_INSERTED 16
#define LEAST_HALVED 48
#define HELD_PAIRS 256

/* One thread's part of a sort. */
typedef struct
{
  SlopesSort *sort;
  SlopesCut cut;
  SlopesColumns columns;

  /* Of a draw of pairs. */
  guint64 seed, stratum;
  guint64 seen, next; /* The slopes met so far, and the number of the next to take. */
  gsize n_held;
  SlopesValue held[HELD_PAIRS];
} Part;

/* What is left of a stretch of a merge. */
typedef struct
{
  const SlopesItem *left, *left_end, *right, *right_end;
  SlopesItem *out;
} Cursor;

static void
begin_part (Part *self, SlopesSort *sort, guint64 name)
{
  self->sort = sort;
  self->cut = sort->step->cut;
  self->columns = sort->columns;
  self->seed = assay_random (sort->step->seed, name);
  self->stratum = self->seen = self->next = self->n_held = 0;
  if (sort->step->kind == SLOPES_DRAW_PAIRS)
    self->next = slopes_choose (self->seed, 0, sort->streams[0].shift);
}

static void
hand_in_pairs (Part *self)
{
  SlopesSort *sort = self->sort;
  const gsize first = self->n_held > 0 ? atomic_fetch_add (&sort->drawn, self->n_held) : 0;

  if (first < sort->capacity)
    memcpy (sort->values + first, self->held,
            MIN (self->n_held, sort->capacity - first) * sizeof *self->held);
  self->n_held = 0;
}

/* The slopes from `point` to the `count` partners are the last that were seen. */
static void
draw_pairs (Part *self, guint32 point, const SlopesItem *partners, gsize count)
{
  while (self->next < self->seen)
    {
      const guint32 partner = partners[self->next - (self->seen - count)].point;

      self->held[self->n_held++] = (SlopesValue){ .pair = { point, partner } };
      if (self->n_held == HELD_PAIRS)
        hand_in_pairs (self);
      self->next = slopes_choose (self->seed, ++self->stratum, self->sort->streams[0].shift);
    }
}

static void
draw_partners (const SlopesSort *sort, const SlopesItem *item, const SlopesItem *partners,
               gsize count)
{
  const guint32 stream = slopes_find_stream (sort->streams, sort->step->n_streams, item->point);

  slopes_draw (&sort->streams[stream], sort->step->seed,
               (SlopesPassing){ partners, item->passed, item->point, count }, 0, 1, sort->values);
}

/* The functions that take a kind are compiled once for each, with no tests of it left. A pair is
 * drawn from the side of the item that overtakes. */
ASSAY_SHARED_BODY void
pass (Part *self, SlopesKind kind, SlopesItem *item, bool overtaking, const SlopesItem *partners,
      gsize count)
{
  if (kind == SLOPES_DRAW_PAIRS)
    {
      self->seen += count & -(gsize) overtaking;
      if (G_UNLIKELY (self->seen > self->next))
        draw_pairs (self, item->point, partners, count);
      return;
    }
  if (kind == SLOPES_DRAW_POINTS && G_UNLIKELY (item->point & SLOPES_CHOSEN))
    draw_partners (self->sort, item, partners, count);
  item->passed += count;
}

ASSAY_SHARED_BODY void
insert_as (Part *self, SlopesKind kind, SlopesItem *items, gsize n)
{
  for (gsize k = 1; k < n; k++)
    {
      SlopesItem item = items[k];
      gsize at = k;

      for (; at > 0 && slopes_overtakes (&self->cut, &self->columns, &item, &items[at - 1]); at--)
        {
          items[at] = items[at - 1];
          pass (self, kind, &items[at], false, &item, 1);
        }
      items[at] = item;
      pass (self, kind, &items[at], true, &items[at + 1], k - at);
    }
}

/* Without a branch, which would be a guess. Either item passes all from itself to the middle. */
ASSAY_SHARED_BODY void
move_item (Part *self, SlopesKind kind, Cursor *cursor, const SlopesItem *middle, bool from_right)
{
  const ptrdiff_t mask = -(ptrdiff_t) from_right;
  const ptrdiff_t to_left = cursor->left - middle, to_right = cursor->right - middle;
  const ptrdiff_t taken = (to_right & mask) | (to_left & ~mask);

  *cursor->out = middle[taken];
  pass (self, kind, cursor->out++, from_right, middle + (to_left & mask),
        (-to_left & mask) | (to_right & ~mask));
  cursor->left += !from_right;
  cursor->right += from_right;
}

ASSAY_SHARED_BODY void
move_lower (Part *self, SlopesKind kind, Cursor *cursor, const SlopesItem *middle)
{
  move_item (self, kind, cursor, middle,
             slopes_overtakes (&self->cut, &self->columns, cursor->right, cursor->left));
}

ASSAY_SHARED_BODY gsize
get_safe_moves (const Cursor *cursor)
{
  return MIN (cursor->left_end - cursor->left, cursor->right_end - cursor->right);
}

ASSAY_SHARED_BODY void
finish_cursor (Part *self, SlopesKind kind, Cursor cursor, const SlopesItem *middle)
{
  while (cursor.left < cursor.left_end && cursor.right < cursor.right_end)
    move_lower (self, kind, &cursor, middle);
  while (cursor.left < cursor.left_end)
    move_item (self, kind, &cursor, middle, false);
  while (cursor.right < cursor.right_end)
    move_item (self, kind, &cursor, middle, true);
}

/* Two stretches at once, since each move waits for the one before it. */
ASSAY_SHARED_BODY void
merge_as (Part *self, SlopesKind kind, Cursor a, Cursor b, const SlopesItem *middle)
{
  while (get_safe_moves (&a) > 0 && get_safe_moves (&b) > 0)
    for (gsize moves = MIN (get_safe_moves (&a), get_safe_moves (&b)); moves > 0; moves--)
      {
        move_lower (self, kind, &a, middle);
        move_lower (self, kind, &b, middle);
      }
  finish_cursor (self, kind, a, middle);
  finish_cursor (self, kind, b, middle);
}

static bool
overtakes (const SlopesSort *sort, gsize later, gsize earlier)
{
  return slopes_overtakes (&sort->step->cut, &sort->columns, &sort->items[later],
                           &sort->items[earlier]);
}

/* The first item of the left run that the merge puts at this place or after it. */
static gsize
find_left (const SlopesSort *sort, SlopesRuns runs, gsize place)
{
  gsize low = place - MIN (place - runs.first, runs.end - runs.middle);
  gsize high = MIN (place, runs.middle);

  while (low < high)
    {
      const gsize left = (low + high) / 2;

      if (overtakes (sort, runs.middle + (place - left) - 1, left))
        high = left;
      else
        low = left + 1;
    }
  return low;
}

static void
merge (Part *self, SlopesRuns runs, gsize first, gsize end)
{
  const SlopesSort *sort = self->sort;
  const SlopesItem *items = sort->items, *middle = items + runs.middle;
  const gsize half = end - first >= LEAST_HALVED ? (first + end) / 2 : end;
  const gsize from = find_left (sort, runs, first), between = find_left (sort, runs, half);
  const gsize to = find_left (sort, runs, end);
  const Cursor a = { items + from, items + between, middle + (first - from),
                     middle + (half - between), sort->spare + first };
  const Cursor b = { a.left_end, items + to, a.right_end, middle + (end - to), sort->spare + half };

  if (sort->step->kind == SLOPES_DRAW_PAIRS)
    merge_as (self, SLOPES_DRAW_PAIRS, a, b, middle);
  else if (sort->step->kind == SLOPES_DRAW_POINTS)
    merge_as (self, SLOPES_DRAW_POINTS, a, b, middle);
  else
    merge_as (self, SLOPES_COUNT, a, b, middle);
}

/* How many items next to the middle a merge moves, of the `most` on one side. */
static gsize
count_moved (const SlopesSort *sort, gsize middle, gsize most, bool on_right)
{
  gsize low = 1, high = most;

  for (gsize reach = 1; low < high; reach *= 2)
    {
      const gsize k = low + MIN (reach - 1, (high - low) / 2);

      if (on_right ? overtakes (sort, middle + k, middle - 1)
                   : overtakes (sort, middle, middle - 1 - k))
        low = k + 1;
      else
        high = k;
    }
  return low;
}

SlopesRuns
slopes_trim_runs (const SlopesSort *sort, SlopesRuns runs)
{
  const gsize middle = runs.middle;

  if (middle == runs.end || !overtakes (sort, middle, middle - 1))
    return (SlopesRuns){ middle, middle, middle };
  return (SlopesRuns){ middle - count_moved (sort, middle, middle - runs.first, false), middle,
                       middle + count_moved (sort, middle, runs.end - middle, true) };
}

static void
sort_range (Part *self, gsize first, gsize end)
{
  SlopesSort *sort = self->sort;
  const gsize middle = (first + end) / 2;

  if (end - first > MOST_INSERTED)
    {
      sort_range (self, first, middle);
      sort_range (self, middle, end);

      const SlopesRuns runs = slopes_trim_runs (sort, (SlopesRuns){ first, middle, end });
      if (runs.first == runs.end)
        return;
      merge (self, runs, runs.first, runs.end);
      memcpy (sort->items + runs.first, sort->spare + runs.first,
              (runs.end - runs.first) * sizeof *sort->items);
    }
  else if (sort->step->kind == SLOPES_DRAW_PAIRS)
    insert_as (self, SLOPES_DRAW_PAIRS, sort->items + first, end - first);
  else if (sort->step->kind == SLOPES_DRAW_POINTS)
    insert_as (self, SLOPES_DRAW_POINTS, sort->items + first, end - first);
  else
    insert_as (self, SLOPES_COUNT, sort->items + first, end - first);
}

void
slopes_sort_range (SlopesSort *sort, gsize first, gsize end)
{
  Part part;

  begin_part (&part, sort, first);
  sort_range (&part, first, end);
  hand_in_pairs (&part);
}

void
slopes_merge_part (SlopesSort *sort, SlopesRuns runs, gsize first, gsize end)
{
  Part part;

  begin_part (&part, sort, runs.middle << 32 | first);
  merge (&part, runs, first, end);
  hand_in_pairs (&part);
}
