/* How one GPU thread follows one line of bits and counts its runs. CUDA only. */
#pragma once

#include "recurrence/gpu-kernels.h"

/* Shorter runs are counted in shared memory. Longer ones are rare by their very length. */
constexpr int SHORT = 1024;

/* From the white counters to the black ones, which puts equal lengths in different banks. */
constexpr int TO_BLACK = SHORT + 16;

/* Where the head of a line seems to start: so far back that it takes the path of long runs. */
constexpr int LONG_AGO = 1 << 29;

/* Hides a value's origin, so that it stays in a register and is not derived afresh for each word.
 */
__device__ inline uint32_t
pin (uint32_t value)
{
  return __shfl_sync (ALL_LANES, value, threadIdx.x % 32);
}

/* Likewise, so that an index is added to the whole address in one instruction. */
__device__ inline const uint32_t *
pin (const uint32_t *words)
{
  return reinterpret_cast<const uint32_t *> (
      __shfl_sync (ALL_LANES, reinterpret_cast<uintptr_t> (words), threadIdx.x % 32));
}

/* Gives thread m cell m of every thread's word, by swapping ever smaller blocks. */
struct Transposer
{
  uint32_t byte_orders[2], kept[3], turns[3];

  __device__ inline Transposer ()
  {
    const uint32_t second_halves[] = { 0x0F0F0F0F, 0x33333333, 0x55555555 };

    byte_orders[0] = pin (threadIdx.x & 16 ? 0x5410 : 0x3276);
    byte_orders[1] = pin (threadIdx.x & 8 ? 0x6240 : 0x3715);
#pragma unroll
    for (uint32_t s = 0, half = 4; s < 3; s++, half /= 2)
      {
        kept[s] = pin (threadIdx.x & half ? second_halves[s] : ~second_halves[s]);
        turns[s] = pin (threadIdx.x & half ? half : 32 - half);
      }
  }

  __device__ inline uint32_t
  operator() (uint32_t word) const
  {
#pragma unroll
    for (int s = 0; s < 2; s++)
      asm("prmt.b32 %0, %0, %1, %2;"
          : "+r"(word)
          : "r"(__shfl_xor_sync (ALL_LANES, word, 16 >> s)), "r"(byte_orders[s]));
#pragma unroll
    for (int s = 0; s < 3; s++)
      {
        const uint32_t other = __shfl_xor_sync (ALL_LANES, word, 4 >> s);

        /* kept ? word : turned, bit by bit. */
        asm("lop3.b32 %0, %1, %0, %2, 0xCA;"
            : "+r"(word)
            : "r"(kept[s]), "r"(__funnelshift_l (other, other, turns[s])));
      }
    return word;
  }
};

/* The counters of a block. */
struct Tally
{
  uint32_t short_runs;     /* An address in shared memory. */
  uint32_t *white, *black; /* In global memory; `white` is null for diagonals. */
  bool inner;

  __device__ inline uint32_t
  get_counters (uint32_t colour) const
  {
    return short_runs + (colour & 1) * TO_BLACK * sizeof (uint32_t);
  }

  __device__ static inline void
  add_short (uint32_t counters, int length, uint32_t n = 1)
  {
    asm volatile("red.shared.add.u32 [%0], %1;" ::"r"(counters + length * 4), "r"(n));
  }

  __device__ inline void
  add_long (uint32_t colour, int length) const
  {
    if (colour == RECURRENCE_BLACK)
      atomicAdd (&black[length], 1);
    else if (white != nullptr)
      atomicAdd (&white[length], 1);
  }
};

/* Clears the first change of a word, and gives its bit. */
__device__ inline int
pop (uint32_t &changes)
{
  int bit;

  asm("bfind.u32 %0, %1;" : "=r"(bit) : "r"(changes));
  asm("szext.wrap.u32 %0, %0, %1;" : "+r"(changes) : "r"(bit));
  return bit;
}

/* Follows the cells of one line from `begin` up to `end`, a word at a time. */
template <bool GAPS> struct Scanner
{
  const Tally &tally;
  const int begin, end;
  int start = LONG_AGO; /* The bit at which the open run began, counted in the word in hand. */
  uint32_t colour = 0;  /* Without gaps, only its lowest bit counts. */
  uint32_t before = 0;  /* The colour before that; without gaps, simply the other one. */
  RecurrenceRun head = 0;

  __device__ static inline uint32_t
  colour_at (int bit, uint32_t bits, uint32_t present)
  {
    return GAPS && !(present >> bit & 1) ? RECURRENCE_GAP : bits >> bit & 1;
  }

  __device__ inline bool
  is_line (uint32_t after) const
  {
    return !GAPS || recurrence_is_line (colour, before, after, tally.inner);
  }

  __device__ inline uint32_t
  get_colour () const
  {
    return GAPS ? colour : colour & 1;
  }

  /* Counts the open run, if it is the head or too long for shared memory. */
  __device__ inline void
  count_long (int position, int bit, uint32_t after)
  {
    if (start >= LONG_AGO / 2)
      head = recurrence_run (position + 31 - bit - begin, get_colour (), after);
    else if (is_line (after))
      tally.add_long (get_colour (), start - bit);
  }

  /* Closes the open run at a change to the colour `after`. */
  __device__ inline void
  close_run (int position, int bit, uint32_t after)
  {
    if (__builtin_expect (start >= SHORT, false))
      count_long (position, bit, after);
    else if (is_line (after))
      tally.add_short (tally.get_counters (colour), start - bit);

    start = bit;
    before = colour;
    colour = after;
  }

  /* Away from gaps the colours just alternate, and every run is a line. Most of the time goes here.
   */
  __device__ inline void
  close_alternating (uint32_t changes)
  {
    const uint32_t first = tally.get_counters (colour);
    const uint32_t second = tally.get_counters (0) + tally.get_counters (1) - first;

    do
      {
        const int opened = start;

        start = pop (changes);
        tally.add_short (first, opened - start);
        if (changes == 0)
          break;

        const int reopened = start;

        start = pop (changes);
        tally.add_short (second, reopened - start);
      }
    while (changes != 0);
  }

  __device__ inline void
  close_among_gaps (int position, uint32_t changes, uint32_t bits, uint32_t present)
  {
    do
      {
        const int bit = pop (changes);

        close_run (position, bit, colour_at (bit, bits, present));
      }
    while (changes != 0 && (present != ALL_LANES || before == RECURRENCE_GAP));

    if (changes != 0)
      {
        close_alternating (changes);
        colour = bits >> start & 1;
        before = !colour;
      }
  }

  /* `position` is that of the word's first cell. EDGE words may reach beyond the line's ends. */
  template <bool EDGE>
  __device__ inline void
  take (int position, uint32_t bits, uint32_t present)
  {
    uint32_t changes = bits ^ __funnelshift_r (bits, colour, 1);

    if (GAPS)
      changes |= present ^ __funnelshift_r (present, colour != RECURRENCE_GAP, 1);
    if (EDGE)
      {
        changes &= get_span (begin + 1 - position, end - position);
        if (position <= begin && begin < position + 32)
          colour = colour_at (31 - (begin - position), bits, present);
      }

    if (GAPS && changes != 0)
      close_among_gaps (position, changes, bits, present);
    else if (changes != 0)
      {
        /* What is left of a long run has length 0, whose counter is never read. */
        if (__builtin_expect (start >= SHORT, false))
          {
            count_long (position, 31 - __clz (changes), !get_colour ());
            start = 31 - __clz (changes);
          }
        close_alternating (changes);
        if (EDGE)
          colour = bits >> start;
      }
    if (!GAPS && !EDGE)
      colour = bits;
    start += 32;
  }

  /* `position` is that of the word after the last. */
  __device__ inline RecurrenceEnds
  finish (int position) const
  {
    if (head == 0)
      return { recurrence_run (end - begin, get_colour (), RECURRENCE_GAP), 0 };
    return { head, recurrence_run (end - (position + 31 - start), get_colour (),
                                   GAPS ? before : !get_colour ()) };
  }
};
