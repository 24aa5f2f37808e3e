#include "sw/explore/mpi_module.h"

#include <mpi.h>
#include <stddef.h>

static void start(int* rank, int* ranks) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, ranks);
}

static void send(int to, const char* bytes, int count) {
  MPI_Send(bytes, count, MPI_CHAR, to, 0, MPI_COMM_WORLD);
}

static int probe(int* from, int* count) {
  int waits = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &waits, &status);
  if (!waits) return 0;
  *from = status.MPI_SOURCE;
  MPI_Get_count(&status, MPI_CHAR, count);
  return 1;
}

static void receive(int from, char* bytes, int count) {
  MPI_Recv(bytes, count, MPI_CHAR, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void finish(void) {
  MPI_Finalize();
}

const mpi_calls rc1000_mpi_calls = {start, send, probe, receive, finish};
