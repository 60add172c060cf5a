/* Pairs. A warp takes one tile of a unit's first group as its frame. Its lanes judge the boxes of
 * the other groups, then of their tiles, and then the points of each tile that is left. What is
 * left of those goes to the queues. */
#include "correlation/gpu-queues.h"

/* Past so many edges in a point's reach, it is quicker to search for each pair's bin. */
constexpr uint32_t MOST_EDGES = 3, MOST_WEIGHTED_EDGES = 6;

template <bool WEIGHTED, bool WITH_DZ> struct Warp : Queues<WEIGHTED, WITH_DZ>
{
  using Base = Queues<WEIGHTED, WITH_DZ>;
  using Base::edges, Base::frame, Base::own, Base::tally, Base::task;

  /* Each lane may have a box. Adds those in one bin, and gives the lanes whose box is mixed. */
  __device__ uint32_t
  settle (const View &view, const CorrelationRoughBox *box, bool is_own, CorrelationSlots within,
          Sight *sight) const
  {
    bool mixed = false;

    if (box != nullptr)
      {
        *sight = look_at_box<WITH_DZ> (tally.batch, edges, view, *box, within);
        mixed = !correlation_is_empty (&task, sight->reach);
        if (mixed && !is_own && correlation_is_uniform (sight->reach))
          {
            tally.add (sight->reach.separation.low, sight->reach.dz.low, view.n * box->n,
                       view.weight, box->weight);
            mixed = false;
          }
      }
    return __ballot_sync (ALL_LANES, mixed);
  }

  /* The view is the frame's, or if `ALONE` that of its point `i`. */
  template <bool ALONE>
  __device__ void
  meet_point (const View &view, uint32_t i, const Sight &sight, uint32_t point, bool exists)
  {
    const CorrelationReach &reach = sight.reach;
    const bool in_range = exists && !correlation_is_empty (&task, reach);
    const bool is_plain =
        in_range && (int) (point / TILE) != own && correlation_edges_in (reach.dz) == 0
        && reach.dz.low <= LAST_CROSSED_DZ
        && correlation_edges_in (reach.separation) <= (ALONE      ? 0
                                                       : WEIGHTED ? MOST_WEIGHTED_EDGES
                                                                  : MOST_EDGES);

    if (is_plain)
      tally.add (reach.separation.high, reach.dz.low, view.n, view.weight,
                 this->get_weight (point));
    if (!ALONE)
      {
        this->push_crossings (is_plain, sight, point);
        this->push_search (in_range && !is_plain, sight, point);
      }
    else if (in_range && !is_plain)
      this->add_exactly (i, point, reach.separation);
  }

  template <bool ALONE>
  __device__ void
  meet_tiles (const View &view, uint32_t i, const CorrelationRoughGroup *group, uint32_t along,
              CorrelationSlots within)
  {
    const uint32_t n = group->box.n, first = along * CORRELATION_GROUP + get_lane ();
    const int lane = get_lane (), own_here = along == 0 ? own : -1;
    const bool has_tile = lane >= own_here && lane * TILE < n;
    Sight tiles = {};
    uint32_t mixed =
        settle (view, has_tile ? &group->tiles[lane] : nullptr, lane == own_here, within, &tiles);

    if (mixed == 0)
      return;

    /* Each tile is loaded while the one before it is judged. */
    uint32_t next = __ffs (mixed) - 1;
    float4 ahead = get_point (group, next);
#pragma unroll 1
    while (mixed != 0)
      {
        const uint32_t index = next;
        const float4 point = ahead;

        mixed &= mixed - 1;
        next = mixed != 0 ? __ffs (mixed) - 1 : index;
        ahead = get_point (group, next);
        meet_point<ALONE> (view, i, look_at_point<WITH_DZ> (task, edges, view, tiles, index, point),
                           first + index * TILE, index * TILE + lane < n);
      }
  }

  /* For a frame that is much wider than the group's tiles. */
  __device__ void
  meet_one_by_one (const CorrelationRoughGroup *group, uint32_t along, CorrelationSlots within)
  {
    const CorrelationRoughBox *box = get_lane () < this->frame_n ? &group->box : nullptr;
    Sight sight = {};

    for (uint32_t mixed = settle (get_view (frame, get_lane ()), box, false, within, &sight);
         mixed != 0;)
      {
        const uint32_t i = correlation_take_bit (&mixed);

        meet_tiles<true> (get_view (frame, i), i, group, along,
                          get_from_lane (sight.reach.separation, i));
      }
  }

  __device__ void
  meet_run (const CorrelationRoughGroup *own_group, uint32_t index, uint32_t run)
  {
    const CorrelationRoughGroup *groups = tally.batch.rough_last + this->first_group;
    const View view = get_view (own_group->tiles[index]);
    const float4 point = get_point (own_group, index);
    const uint32_t lane = get_lane ();
    Sight sight = {};

    this->room->redshifts[lane] = point.w;
    for (uint32_t i = lane; WEIGHTED && i < CORRELATION_SCALES; i += TILE)
      this->room->scales[i] = correlation_make_scale (&frame, i);
    this->room->frame.fill (point);

    for (uint32_t mixed = settle (view, lane < run ? &groups[lane].box : nullptr,
                                  lane == 0 && own >= 0, { 0, task.separation.n + 1 }, &sight);
         mixed != 0;)
      {
        const uint32_t along = correlation_take_bit (&mixed);
        const CorrelationSlots within = get_from_lane (sight.reach.separation, along);
        const CorrelationRoughBox &box = groups[along].box;

        if (!WITH_DZ && (along > 0 || own < 0)
            && correlation_is_far_wider (view.extent.radius * view.extent.radius,
                                         box.radius * box.radius, box.n, within))
          meet_one_by_one (&groups[along], along, within);
        else
          meet_tiles<false> (view, 0, &groups[along], along, within);
      }
    this->drain_crossings (1);
    this->drain_searches (1);
  }
};

__host__ __device__ static inline uint32_t
count_rough_edges (const CorrelationTask &task)
{
  return 3 * (task.separation.n + 1);
}

template <bool WEIGHTED, bool WITH_DZ>
__global__ static void
__launch_bounds__ (TILE *MOST_WARPS, WEIGHTED  ? 4
                                     : WITH_DZ ? 5
                                               : 6)
    count_pairs (const __grid_constant__ CorrelationBatch batch,
                 const __grid_constant__ TallyShape shape)
{
  const CorrelationTask &task = batch.task;
  const uint32_t unit_index = blockIdx.x / (TILE / MOST_WARPS), index = get_warp () % TILE;
  const uint32_t thread = threadIdx.y * TILE + get_lane (), threads = MOST_WARPS * TILE;
  const CorrelationUnit unit = batch.units[unit_index];
  const CorrelationRoughGroup *group = &batch.rough_first[unit.groups[0]];
  const uint32_t n = group->box.n;

  if (index / MOST_WARPS * threads >= n)
    return;

  auto *rooms = get_shared<Room<WEIGHTED, WITH_DZ>> ();
  const Tally<WEIGHTED> tally = { batch, shape, unit_index,
                                  reinterpret_cast<uint32_t *> (rooms + MOST_WARPS) };
  float *edges = reinterpret_cast<float *> (tally.words + shape.count_words ());

  for (uint32_t i = thread; i < shape.count_words (); i += threads)
    tally.words[i] = 0;
  for (uint32_t i = thread; i < count_rough_edges (task); i += threads)
    edges[i] = get_rough_edge (task.separation, i);
  __syncthreads ();

  if (index * TILE < n)
    {
      const CorrelationTile frame = correlation_get_tile (
          &task.first, correlation_get_group (&task.first, unit.groups[0]), index);
      Warp<WEIGHTED, WITH_DZ> warp = { { task, tally, rooms + index % MOST_WARPS, edges, frame,
                                         min (n - index * TILE, TILE), unit.groups[1],
                                         unit.same_as_next[0] ? (int) index : -1 } };

      warp.meet_run (group, index, unit.run);
    }
  __syncthreads ();
  for (uint32_t cell = thread; cell < task.cells; cell += threads)
    tally.hand_in (cell);
}

template <bool WEIGHTED, bool WITH_DZ>
static cudaError_t
launch (const CorrelationBatch &batch, void *stream)
{
  const size_t bytes = MOST_WARPS * sizeof (Room<WEIGHTED, WITH_DZ>)
                       + count_rough_edges (batch.task) * sizeof (float);
  const TallyShape shape = shape_tally (batch.task, MOST_SHARED - bytes);

  return launch_blocks (count_pairs<WEIGHTED, WITH_DZ>, batch.n_units * TILE, MOST_WARPS,
                        bytes + shape.count_words () * sizeof (uint32_t), stream, batch, shape);
}

int
correlation_launch_pairs (const CorrelationBatch *batch, void *stream)
{
  const bool with_dz = batch->task.dz.edges != nullptr;
  const cudaError_t status = clear_partials (*batch, stream);

  if (status != cudaSuccess)
    return status;
  if (batch->task.weighted)
    return (with_dz ? launch<true, true> : launch<true, false>) (*batch, stream);
  return (with_dz ? launch<false, true> : launch<false, false>) (*batch, stream);
}
