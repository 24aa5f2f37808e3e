/* Usage: bench_aes_rate AES_CTR.CL BLOCKS
 *
 * Prints the work-items a second, by the wall clock, of the kernel aes_ctr_tables on the first
 * OpenCL platform. The kernel works in place, so the simulator cannot skip a repeated launch. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { GROUP = 256, LAUNCHES = 3, KEY_WORDS = 64 };

static void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "bench_aes_rate: OpenCL error %d\n", status);
  exit(1);
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char** argv) {
  static char source[1 << 16];
  FILE* file = argc == 3 ? fopen(argv[1], "r") : NULL;
  if (!file) return 2;
  const size_t length = fread(source, 1, sizeof source, file);
  fclose(file);
  const cl_uint blocks = (cl_uint)strtoul(argv[2], NULL, 10);

  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &(const char*){source}, &length, NULL);
  check(clBuildProgram(program, 1, &device, "-DLARGEST_WORK_GROUP=256", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "aes_ctr_tables", NULL);

  cl_uint key_words[KEY_WORDS];
  for (cl_uint i = 0; i < KEY_WORDS; ++i) key_words[i] = 0x9E3779B1U * (i + 1);
  cl_mem keys = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof key_words, key_words, NULL);
  cl_mem data = clCreateBuffer(context, CL_MEM_READ_WRITE, (size_t)16 * blocks, NULL, NULL);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &data));
  check(clSetKernelArg(kernel, 1, sizeof blocks, &blocks));
  check(clSetKernelArg(kernel, 2, sizeof(cl_mem), &keys));
  check(clSetKernelArg(kernel, 3, sizeof(cl_uint), &(cl_uint){10}));
  check(clSetKernelArg(kernel, 4, sizeof(cl_ulong), &(cl_ulong){0}));
  check(clSetKernelArg(kernel, 5, sizeof(cl_ulong), &(cl_ulong){0}));

  double start = 0;
  for (int launch = -1; launch < LAUNCHES; ++launch) { /* the first may compile the kernel */
    if (launch == 0) start = seconds();
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){blocks}, &(size_t){GROUP}, 0,
                                 NULL, NULL));
    check(clFinish(queue));
  }
  printf("%f\n", (double)LAUNCHES * blocks / (seconds() - start));
  return 0;
}
