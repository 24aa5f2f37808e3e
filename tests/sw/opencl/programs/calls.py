"""OpenCL's calls, and pyopencl's algorithms, under `rc1000 exec`."""

import itertools
import threading
import unittest

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pyopencl.clrandom
import pyopencl.tools
from devices import build, queue_on, run
from pyopencl.algorithm import RadixSort, copy_if
from pyopencl.scan import InclusiveScanKernel

QUEUE = queue_on("rc1000", cl.command_queue_properties.PROFILING_ENABLE)
CONTEXT = QUEUE.context
COMPLETE = cl.command_execution_status.COMPLETE
WORDS = np.random.default_rng(1).integers(0, 1000, 20_000, np.int32)
ADD = """kernel void add(global int* to, global const int* from, int n) {
      to[get_global_id(0)] = from[get_global_id(0)] + n;
    }"""


def buffer_of(array, flags=cl.mem_flags.COPY_HOST_PTR):
    return cl.Buffer(CONTEXT, flags, hostbuf=array)


def words_in(buffer):
    words = np.empty(buffer.size // 4, np.int32)
    cl.enqueue_copy(QUEUE, words, buffer)
    return words


class Algorithms(unittest.TestCase):
    def test_reductions_and_scans(self):
        words = cla.to_device(QUEUE, WORDS)
        self.assertEqual(cla.sum(words).get(), WORDS.sum())
        scanned = InclusiveScanKernel(CONTEXT, np.int32, "a+b", "0")(words.copy())
        np.testing.assert_array_equal(scanned.get(), WORDS.cumsum())
        kept, count, _ = copy_if(words, "ary[i] > 900")
        np.testing.assert_array_equal(kept.get()[: count.get()], WORDS[WORDS > 900])

    def test_a_radix_sort(self):
        sort = RadixSort(CONTEXT, "int *a", key_expr="a[i]", sort_arg_names=["a"])
        (result,), _ = sort(cla.to_device(QUEUE, WORDS), key_bits=10)
        np.testing.assert_array_equal(result.get(), np.sort(WORDS))

    def test_complex_numbers_and_random_numbers(self):
        numbers = (WORDS[:500] + 1j * WORDS[500:1000]).astype(np.complex128)
        np.testing.assert_array_equal(
            (cla.to_device(QUEUE, numbers) * (2 - 3j)).get(), numbers * (2 - 3j)
        )
        uniform = (
            cl.clrandom.PhiloxGenerator(CONTEXT, seed=1).uniform(QUEUE, 10_000, np.float32).get()
        )
        self.assertAlmostEqual(uniform.mean(), 0.5, delta=0.01)

    def test_structures_and_vectors_as_arguments(self):
        fields = np.dtype(
            [("tag", np.int8), ("scale", np.float64), ("table", np.int16, 3)], align=True
        )
        source = """typedef struct { char tag; double scale; short table[3]; } parameters;
            kernel void k(global double* out, char c, parameters p, int3 v, local int* scratch) {
              size_t i = get_global_id(0);
              scratch[i] = v.z;
              out[i] = p.tag * p.scale + p.table[i] + c * scratch[i];
            }"""
        given = np.array([(-2, 0.25, (10, -20, 30))], fields)[0]
        arguments = (
            np.zeros(3),
            np.int8(-3),
            given,
            cl.cltypes.make_int3(1, 2, 100)[()],
            cl.LocalMemory(12),
        )
        (out,) = run(build(QUEUE, source).k, QUEUE, ((3,), None), *arguments)
        self.assertEqual(list(out), [-290.5, -320.5, -270.5])


class Calls(unittest.TestCase):
    add = build(QUEUE, ADD).add

    def assert_fails(self, code, call, *arguments):
        with self.assertRaises(cl.Error) as caught:
            call(*arguments)
        self.assertEqual(caught.exception.code, getattr(cl.status_code, code))

    def test_the_simulated_gpu_is_the_only_platform(self):
        self.assertEqual([each.name for each in cl.get_platforms()], ["rc1000-vp"])

    def test_events_have_simulated_times(self):
        buffer = cl.Buffer(CONTEXT, 0, 36_000_000)
        written = cl.enqueue_copy(QUEUE, buffer, np.zeros(buffer.size, np.uint8)).profile
        # The link carries 3.6 GB/s, including the packets' headers.
        self.assertTrue(10e6 < written.end - written.start < 13e6)
        launches = [
            self.add(QUEUE, (4096,), (256,), buffer, buffer, np.int32(1)) for _ in range(40)
        ]
        cl.wait_for_events(launches)
        times = [each.profile for each in launches]
        for before, after in itertools.pairwise(times):
            self.assertTrue(after.queued <= after.submit <= after.start < after.end)
            self.assertGreaterEqual(after.start - before.end, 20_000)  # gpu.launch_latency
            self.assertAlmostEqual(after.end - after.start, before.end - before.start, delta=1)
        self.assertEqual(words_in(buffer)[4095], 40)

    def test_a_repeated_launch_sees_every_kind_of_change_to_its_buffers(self):
        source, target = buffer_of(WORDS), buffer_of(WORDS)

        def launch():
            self.add(QUEUE, (64,), None, target, source, np.int32(1))
            return words_in(target)[63]

        self.assertEqual([launch(), launch()], [WORDS[63] + 1] * 2)
        cl.enqueue_copy(QUEUE, source, np.full(64, 5, np.int32))
        self.assertEqual(launch(), 6)
        cl.enqueue_fill_buffer(QUEUE, target, np.int32(0), 0, 256)
        self.assertEqual(launch(), 6)
        cl.enqueue_copy(QUEUE, source, target)
        self.assertEqual(launch(), 7)
        self.add(QUEUE, (64,), None, source, target, np.int32(1))
        self.assertEqual(launch(), 9)

    def test_maps_and_sub_buffers(self):
        host = WORDS.copy()
        for whole in (buffer_of(WORDS), buffer_of(host, cl.mem_flags.USE_HOST_PTR)):
            part = whole.get_sub_region(1024, 400)
            self.add(QUEUE, (100,), None, part, part, np.int32(7))
            mapped, _ = cl.enqueue_map_buffer(
                QUEUE, part, cl.map_flags.READ | cl.map_flags.WRITE, 8, 2, np.int32
            )
            self.assertEqual(list(mapped), list(WORDS[258:260] + 7))
            mapped[1] = -1
            mapped.base.release()
            self.assertEqual(
                list(words_in(whole)[[255, 256, 259]]), [WORDS[255], WORDS[256] + 7, -1]
            )
        self.assertEqual(host[258], WORDS[258] + 7)

    def test_rectangles(self):
        matrix, other = buffer_of(WORDS), buffer_of(np.zeros(600, np.int32))
        cl.enqueue_copy(
            QUEUE,
            other,
            matrix,
            src_origin=(8, 3),
            dst_origin=(4, 1),
            region=(20, 4),
            src_pitches=(400,),
            dst_pitches=(120,),
        )
        window = np.zeros((4, 5), np.int32)
        cl.enqueue_copy(
            QUEUE,
            window,
            other,
            buffer_origin=(4, 1),
            host_origin=(0, 0),
            region=(20, 4),
            buffer_pitches=(120,),
        )
        np.testing.assert_array_equal(window, WORDS.reshape(200, 100)[3:7, 2:7])

    def test_a_command_waits_for_a_user_event_from_another_thread(self):
        buffer, gate, called = buffer_of(WORDS), cl.UserEvent(CONTEXT), threading.Event()
        launch = self.add(QUEUE, (1,), None, buffer, buffer, np.int32(1), wait_for=[gate])
        launch.set_callback(COMPLETE, lambda _: called.set())
        self.assertEqual(launch.command_execution_status, cl.command_execution_status.QUEUED)
        threading.Timer(0.05, gate.set_status, [COMPLETE]).start()
        self.assertEqual(words_in(buffer)[0], WORDS[0] + 1)
        self.assertTrue(called.wait(60))

    def test_polling_an_event_lets_time_pass(self):
        buffer = buffer_of(WORDS)
        launch = self.add(QUEUE, WORDS.shape, None, buffer, buffer, np.int32(1))
        polls = next(n for n in range(1000) if launch.command_execution_status == COMPLETE)
        self.assertGreater(polls, 0)

    def test_binaries_and_linking(self):
        header = cl.Program(CONTEXT, "int twice(int);")
        caller = cl.Program(
            CONTEXT, '#include "lib/twice.h"\nkernel void k(global int* out) { *out = twice(N); }'
        )
        callee = cl.Program(CONTEXT, "int twice(int n) { return 2 * n; }").compile()
        linked = cl.link_program(
            CONTEXT, [caller.compile(["-D N=21"], headers=[("lib/twice.h", header)]), callee]
        )
        loaded = cl.Program(CONTEXT, CONTEXT.devices, linked.binaries).build()
        self.assertEqual(run(loaded.k, QUEUE, ((1,), None), np.zeros(1, np.int32))[0], 42)
        self.assertEqual(loaded.k.get_arg_info(0, cl.kernel_arg_info.NAME), "out")

    def test_wrong_calls_get_their_error_codes(self):
        buffer = buffer_of(WORDS)
        arguments = buffer, buffer, np.int32(1)
        self.assert_fails("INVALID_WORK_GROUP_SIZE", self.add, QUEUE, (100,), (64,), *arguments)
        self.assert_fails(
            "INVALID_WORK_GROUP_SIZE", self.add, QUEUE, (64, 64), (64, 64), *arguments
        )
        self.assert_fails("INVALID_ARG_SIZE", self.add.set_arg, 2, np.int64(1))
        self.assert_fails(
            "INVALID_KERNEL_ARGS",
            cl.enqueue_nd_range_kernel,
            QUEUE,
            build(QUEUE, ADD).add,
            (1,),
            None,
        )
        self.assert_fails(
            "INVALID_VALUE", cl.enqueue_copy, QUEUE, buffer, np.zeros(20_001, np.int32)
        )
        self.assert_fails("MEM_COPY_OVERLAP", cl.enqueue_copy, QUEUE, buffer, buffer)
        self.assert_fails("MISALIGNED_SUB_BUFFER_OFFSET", buffer.get_sub_region, 4, 4)
        self.assert_fails("MEM_OBJECT_ALLOCATION_FAILURE", cl.Buffer, CONTEXT, 0, 1 << 30)
        self.assert_fails("INVALID_BUFFER_SIZE", cl.Buffer, CONTEXT, 0, 1 << 31)
        read_only = cl.Buffer(CONTEXT, cl.mem_flags.READ_ONLY, 4)
        self.assert_fails("INVALID_VALUE", read_only.get_sub_region, 0, 4, cl.mem_flags.WRITE_ONLY)
        self.assert_fails("INVALID_BUILD_OPTIONS", build, QUEUE, ADD, ["-fplugin=x.so"])
        self.assert_fails("INVALID_OPERATION", cl.Sampler, CONTEXT, False, 0x1130, 0x1140)

    def test_an_unsupported_construct_is_a_build_error_that_names_it(self):
        for source, message in (
            ("kernel void k() { syntax error }", r"\.cl:1:19: error"),
            (
                "int f(int);\nkernel void k(global int* p) { *p = f(1); }",
                r"\.cl:2: error: the function `f`",
            ),
            ("kernel void k(read_only image2d_t i) {}", "images and samplers are not supported"),
            (
                'kernel void k() { __asm__ volatile("brkpt;"); }',
                "instruction `brkpt` is not supported",
            ),
            (
                "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } "
                "kernel void k(global int* p) { *p = f(*p); }",
                "`f` calls itself",
            ),
            (
                "kernel void k(global int* p) { local int a[20000]; a[*p] = 1; *p = a[p[1]]; }",
                "80000 bytes of local memory",
            ),
        ):
            with self.subTest(message), self.assertRaisesRegex(cl.Error, message):
                build(QUEUE, source)

    def test_a_warp_runs_in_lock_step(self):
        source = """kernel void k(global int* data) {
              local volatile int sums[64];
              const size_t i = get_local_id(0);
              sums[i] = data[get_global_id(0)];
              barrier(CLK_LOCAL_MEM_FENCE);
              for (int step = 32; step > 0; step /= 2) if (i < step) sums[i] += sums[i + step];
              if (i < 32) data[get_global_id(0)] = sums[0];
            }"""
        (out,) = run(build(QUEUE, source).k, QUEUE, ((128,), (64,)), WORDS[:128])
        self.assertEqual(list(out[[0, 31, 95]]), [WORDS[:64].sum()] * 2 + [WORDS[64:128].sum()])

    def test_resident_groups_can_wait_for_each_other(self):
        source = """kernel void k(global volatile int* data) {
              if (get_local_id(0) == 0) atomic_inc(data);
              while (*data < get_num_groups(0)) continue;
              data[1 + get_group_id(0)] = *data;
            }"""
        (out,) = run(build(QUEUE, source).k, QUEUE, ((6 * 64,), (64,)), np.zeros(7, np.int32))
        self.assertEqual(list(out), [6] * 7)

    def test_the_work_items_of_a_warp_can_take_a_lock_in_turn(self):
        source = """kernel void k(global volatile int* data) {
              for (bool done = false; !done;) {
                if (atomic_cmpxchg(data, 0, 1) != 0) continue;
                data[1] += get_global_id(0);
                atomic_xchg(data, 0);
                done = true;
              }
              barrier(CLK_GLOBAL_MEM_FENCE);
            }"""
        (out,) = run(build(QUEUE, source).k, QUEUE, ((256,), (64,)), np.zeros(2, np.int32))
        self.assertEqual(list(out), [0, sum(range(256))])

    def test_groups_that_race_give_the_result_of_their_order(self):
        source = """kernel void k(global uint* data) {
              const size_t i = get_global_id(0);
              data[i + 256] = data[i] + 1;
            }"""
        (out,) = run(
            build(QUEUE, source).k,
            QUEUE,
            ((1 << 22,), (256,)),
            np.zeros((1 << 22) + 256, np.uint32),
        )
        np.testing.assert_array_equal(out, np.arange(out.size) // 256)


unittest.main()
