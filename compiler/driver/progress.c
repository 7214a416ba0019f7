#include "compiler/driver/progress.h"

#include "compiler/driver/files.h"
#include "runtime/base/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, REDRAW_NANOS = 100000000, FEWEST_METHODS = 5000 };

// With the share of a typical build that lies before each.
static const struct {
  const char *name;
  double start;
} stages[] = {{"source", 0},  {"inputs", 0.02}, {"base heap", 0.06}, {"compile", 0.1},
              {"image", 0.9}, {"link", 0.95},   {"done", 1}};

static struct {
  enum { SHOW_NOTHING, SHOW_LINES, SHOW_BAR } form;
  bool has_stage, is_drawn;
  Stage stage;
  jlong start, stage_start, drawn_at;
  double share; // It never goes back.
} progress;

static bool is_terminal(int descriptor) {
  const char *terminal = getenv("TERM");
  return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

const char *styled(int descriptor, const char *style, const char *text) {
  const char *refusal = getenv("NO_COLOR");
  return is_terminal(descriptor) && !(refusal && *refusal) ? lasting_format("\033[%sm%s\033[0m", style, text) : text;
}

static double seconds_since(jlong start) { return (double)(monotonic_nanos() - start) / NANOS_PER_SECOND; }

double progress_seconds(void) { return seconds_since(progress.start); }

void progress_start(const BuildOptions *options) {
  progress.start = monotonic_nanos();
  if (!options->quiet) progress.form = is_terminal(STDOUT_FILENO) && !options->verbose ? SHOW_BAR : SHOW_LINES;
}

void progress_clear(void) {
  if (progress.is_drawn) dprintf(STDOUT_FILENO, "\r\033[K");
  progress.is_drawn = false;
}

// A line that wrapped could not be drawn over.
static void draw(double share, const char *detail) {
  struct winsize window = {0};
  int columns = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
  int width = MIN(BAR_WIDTH, columns / 3);
  progress.share = MAX(progress.share, share);
  int filled = (int)(progress.share * width);
  char bar[BAR_WIDTH + 1] = {0};
  memset(bar, '=', filled);
  const char *text = lasting_format("%3.0f%% %s%s", 100 * progress.share, stages[progress.stage].name, detail);
  dprintf(STDOUT_FILENO, "\r[%s%*s] %.*s\033[K", styled(STDOUT_FILENO, "36", bar), width - filled, "",
          MAX(columns - width - 4, 0), text);
  progress.is_drawn = true;
  progress.drawn_at = monotonic_nanos();
}

void progress_enter(Stage stage) {
  if (progress.form == SHOW_LINES && progress.has_stage)
    dprintf(STDOUT_FILENO, "%-10s %6.2f s\n", stages[progress.stage].name, seconds_since(progress.stage_start));
  progress.has_stage = true;
  progress.stage = stage;
  progress.stage_start = monotonic_nanos();
  if (stage == STAGE_DONE)
    progress_clear();
  else if (progress.form == SHOW_BAR)
    draw(stages[stage].start, "");
}

// Each method that waits leads to about one more.
void progress_count(uint32_t compiled, uint32_t found) {
  if (progress.form != SHOW_BAR || !compiled || monotonic_nanos() - progress.drawn_at < REDRAW_NANOS) return;
  double done = (double)compiled / MAX(2 * found - compiled, FEWEST_METHODS);
  double spent = seconds_since(progress.stage_start), start = stages[STAGE_COMPILE].start;
  const char *estimate = spent < 1 ? "" : lasting_format(", about %.0f s left", 1 + spent * (1 - done) / done);
  draw(start + done * (stages[STAGE_IMAGE].start - start), lasting_format(": %u methods%s", compiled, estimate));
}
