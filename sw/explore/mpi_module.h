/* The few calls of MPI that a sweep needs. They are in a module of their own, so that the program
 * neither needs MPI nor pays for loading it. A failure in any ends every rank. */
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
