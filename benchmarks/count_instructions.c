// Counts the instructions that a command executes between two SIGUSR1s that it sends itself, by single-stepping it.
// That is exact, and works in virtual machines that hide the CPU's counters. Linux on x86-64 only.
// Usage: count_instructions COMMAND [ARGUMENT...]
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A chain of multiplications takes three cycles each on every recent x86.
static double clock_hertz(void) {
  struct timespec start, end;
  long x = 3, turns = 200000000;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (long i = 0; i < turns; i++) __asm__ volatile("imul %0, %0" : "+r"(x));
  clock_gettime(CLOCK_MONOTONIC, &end);
  return 3.0 * turns / (end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) * 1e-9);
}

int main(int argc, char **argv) {
  if (argc < 2) return 2;
  pid_t child = fork();
  if (!child) {
    if (!ptrace(PTRACE_TRACEME, 0, 0, 0)) execv(argv[1], argv + 1);
    return 1;
  }
  long all = 0, vector = 0;
  int status, counting = 0;
  while (waitpid(child, &status, 0) > 0 && WIFSTOPPED(status)) {
    int signal = WSTOPSIG(status);
    if (signal == SIGUSR1) counting = !counting;
    if (counting) {
      long at = ptrace(PTRACE_PEEKUSER, child, offsetof(struct user_regs_struct, rip), 0);
      int first = ptrace(PTRACE_PEEKTEXT, child, at, 0) & 255;
      all++;
      vector += first == 0x62;  // the EVEX prefix
    }
    ptrace(counting ? PTRACE_SINGLESTEP : PTRACE_CONT, child, 0, signal == SIGUSR1 || signal == SIGTRAP ? 0 : signal);
  }
  printf("{\"all\": %ld, \"vector\": %ld, \"hertz\": %.0f}\n", all, vector, clock_hertz());
  return !(WIFEXITED(status) && WEXITSTATUS(status) == 0);
}
