/* The MPI calls that a sweep needs. They are in a separate module, so that the program loads MPI
 * only under mpirun. A failure in any call terminates every rank (MPI process). */
#ifndef RC1000_SW_EXPLORE_MPI_MODULE_H
#define RC1000_SW_EXPLORE_MPI_MODULE_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mpi_calls {
  void (*start)(int* rank, int* ranks);
  void (*send)(int to, const char* bytes, int count);
  /* Whether a message has arrived; if so, its sender and its length. */
  int (*probe)(int* from, int* count);
  void (*receive)(int from, char* bytes, int count);
  void (*finish)(void);
} mpi_calls;

#define MPI_MODULE_SYMBOL "rc1000_mpi_calls"
__attribute__((visibility("default"))) extern const mpi_calls rc1000_mpi_calls;

#ifdef __cplusplus
}
#endif

#endif
