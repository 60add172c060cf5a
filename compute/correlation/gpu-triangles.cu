/* Triangles. A warp has one tile P and a few tiles Q. It meets at most 2²³ triangles, so its 32-bit
 * counts cannot wrap. */
#include "correlation/gpu-bases.h"

template <bool WEIGHING>
__global__ static void
__launch_bounds__ (TILE *MOST_WARPS, WEIGHING ? 3 : 6)
    count_triangles (const __grid_constant__ CorrelationBatch batch,
                     const __grid_constant__ CorrelationCube part, uint32_t room_size)
{
  using Amount = typename Base<WEIGHING>::Amount;
  const uint32_t lane = get_lane (), strips = part.side / batch.strip;
  const uint32_t p = get_warp () % part.side;
  const uint32_t first_q = get_warp () / part.side % strips * batch.strip;
  const Cube cube = { batch, part, get_warp () / part.side / strips };
  const CorrelationLink none = {}, pr = lane < part.side ? cube.get_link (1, p, lane) : none;
  uint32_t seconds = __ballot_sync (
      ALL_LANES, lane < batch.strip && cube.get_link (0, p, first_q + lane).bins != 0);

  if (seconds == 0 || !__any_sync (ALL_LANES, pr.bins != 0))
    return;

  Room *room = get_room<Room> (room_size);
  typename Base<WEIGHING>::Tally tally (batch, cube.unit, room + 1);
  Base<WEIGHING> base = { cube, room, tally, p };
  const Amount of_r = pr.bins != 0 ? base.of_tile (2, lane) : 0;

  base.pr = pr;
  base.pr_layers = cube.get_layers (1, p, 0);
  while (seconds != 0)
    {
      base.q = first_q + correlation_take_bit (&seconds);
      base.pq = cube.get_link (0, p, base.q);
      base.qr = lane < part.side ? cube.get_link (2, base.q, lane) : none;
      base.pq_layers = cube.get_layers (0, p, base.q);
      base.qr_layers = cube.get_layers (2, base.q, 0);
      base.add_all (of_r);
    }
  tally.hand_in ();
}

int
correlation_launch_triangles (const CorrelationBatch *batch, void *stream)
{
  const uint32_t side = batch->cube_side, cells = batch->task.cells;
  const uint32_t warps = batch->n_units * side * (side / batch->strip);
  cudaError_t status = clear_partials (*batch, stream);

  for (uint32_t index = 0; status == cudaSuccess && index < correlation_count_cubes (side); index++)
    {
      const CorrelationCube part = correlation_get_cube (side, index);

      status = launch_warps (make_links, batch->n_units * 3 * side, sizeof (LinkRoom), stream,
                             *batch, part);
      if (status == cudaSuccess)
        status =
            launch_warps (count_triangles<false>, warps,
                          sizeof (Room) + (cells + 1) * sizeof (uint32_t), stream, *batch, part);
      if (status == cudaSuccess && batch->task.weighted)
        status =
            launch_warps (count_triangles<true>, warps,
                          CORRELATION_GROUP * sizeof (CorrelationWeight), stream, *batch, part);
    }
  return status;
}
