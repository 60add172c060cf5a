/* assay-cli: every analysis, with no window. */
#include <signal.h>

#include "cli.h"

int
main (int argc, char **argv)
{
  static const Program program = { "assay-cli", task_compute };

  program_start (&program);

  const int status = program_run ((const char *const *) argv + 1);

  /* Dying of the signal itself is what makes a shell's loop stop too. */
  if (status != 0 && get_interrupting_signal () != 0)
    {
      signal (get_interrupting_signal (), SIG_DFL);
      raise (get_interrupting_signal ());
    }
  return status;
}
