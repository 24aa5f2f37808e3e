/* Moves frames between the library's queues and a bus design's streams. */
#include <stdlib.h>

#include "drivers/board/board_state.h"

#define BUFFER_BYTES 0x10000U
#define QUIET_CYCLES 65536U

static size_t beat_bytes(const stream_state* stream) {
  return (stream->info->bits + 7) / 8;
}

/* Inputs use the banks 0 and 1, and outputs 2 and 3. */
static uint32_t address_of(const stream_state* stream, unsigned buffer) {
  const unsigned bank = (stream->is_output ? 2 : 0) + buffer;
  return (bank + 1) * RC1000_CARD_BANK_BYTES - (stream->rank + 1) * BUFFER_BYTES;
}

static size_t backlog_of(const rc1000_board* self) {
  size_t bytes = 0;
  for (const stream_state* one = self->streams; one < self->streams + MAX_STREAMS; ++one) {
    if (one->info && !one->is_output)
      bytes += one->queue.bytes + one->staged_bytes + one->active_bytes;
  }
  return bytes;
}

bool streams_have_backlog(const rc1000_board* self) {
  if (!self->streams_are_started) return false;
  for (const stream_state* one = self->streams; one < self->streams + MAX_STREAMS; ++one) {
    if (one->info && !one->is_output && one->queue.bytes + one->staged_bytes > 0) return true;
  }
  return false;
}

void streams_forget(rc1000_board* self) {
  for (unsigned i = 0; i < MAX_STREAMS; ++i) {
    queue_free(&self->streams[i].queue);
    self->streams[i] = (stream_state){0};
  }
  self->streams_are_started = false;
  self->stream_cycles = 0;
}

/* ---- Buffers ---- */

static rc1000_status select_stream(rc1000_board* self, const stream_state* stream) {
  return bridge_write(self, RC1000_BRIDGE_STREAM_SELECT, stream->info->number);
}

static rc1000_status read_result(rc1000_board* self, const stream_state* stream, uint32_t* result) {
  TRY(select_stream(self, stream));
  return bridge_read(self, RC1000_BRIDGE_STREAM_RESULT, result);
}

static rc1000_status start_buffer(rc1000_board* self, stream_state* stream, uint32_t command) {
  stream->buffer ^= 1U;
  stream->is_active = true;
  TRY(select_stream(self, stream));
  TRY(bridge_write(self, RC1000_BRIDGE_STREAM_ADDRESS, address_of(stream, stream->buffer)));
  return bridge_write(self, RC1000_BRIDGE_STREAM_START, command);
}

static rc1000_status start_staged(rc1000_board* self, stream_state* input) {
  if (input->is_active || input->staged_bytes == 0) return RC1000_OK;
  input->active_bytes = input->staged_bytes;
  input->staged_bytes = 0;
  const uint32_t last = input->staged_is_last ? RC1000_BRIDGE_STREAM_START_LAST : 0;
  return start_buffer(self, input, (uint32_t)input->active_bytes | last);
}

/* Uploads queued bytes until both buffers are in use. */
static rc1000_status feed(rc1000_board* self, stream_state* input) {
  while (input->staged_bytes == 0 && input->queue.bytes > 0) {
    const size_t beat = beat_bytes(input);
    bool is_last = false;
    size_t bytes = queue_front(&input->queue, BUFFER_BYTES / beat * beat, &is_last);
    /* The last queued beat is kept back, in case it turns out to end the frame. */
    if (!is_last && bytes == input->queue.bytes) bytes = (bytes - 1) / beat * beat;
    if (bytes == 0) break;
    uint8_t* data = queue_remove(&input->queue, bytes, is_last);
    TRY(board_transfer(self, address_of(input, input->buffer ^ 1U), data, bytes, false));
    input->staged_bytes = bytes;
    input->staged_is_last = is_last;
    TRY(start_staged(self, input));
  }
  return RC1000_OK;
}

/* Restarts an output whose buffer is done, and downloads that buffer. */
static rc1000_status collect(rc1000_board* self, stream_state* output) {
  uint32_t result = 0;
  uint8_t* room = NULL;
  const uint32_t address = address_of(output, output->buffer);
  TRY(read_result(self, output, &result));
  TRY(start_buffer(self, output, BUFFER_BYTES));
  const size_t bytes = result & RC1000_BRIDGE_STREAM_RESULT_BYTES;
  TRY(queue_reserve(&output->queue, bytes, &room));
  TRY(board_transfer(self, address, room, bytes, true));
  output->frame_bytes += bytes;
  return queue_commit(&output->queue, bytes, (result & RC1000_BRIDGE_STREAM_RESULT_LAST) != 0);
}

rc1000_status streams_serve(rc1000_board* self) {
  uint32_t done = 0;
  TRY(bridge_read(self, RC1000_BRIDGE_STREAMS_DONE, &done));
  if (done != 0) {
    uint32_t cycles = 0;
    TRY(bridge_write(self, RC1000_BRIDGE_STREAMS_DONE, done));
    TRY(bridge_read(self, RC1000_BRIDGE_STREAM_CYCLES, &cycles));
    self->times.stream_cycles += (uint32_t)(cycles - self->stream_cycles);
    self->stream_cycles = cycles;
  }
  stream_state* const end = self->streams + MAX_STREAMS;
  for (stream_state* one = self->streams; one < end && one->info; ++one) {
    if ((done >> one->info->number & 1U) == 0) continue;
    one->is_active = false;
    one->active_bytes = 0;
  }
  /* Starting an input takes no DMA, so it comes first. */
  for (stream_state* one = self->streams; one < end && one->info; ++one)
    TRY(start_staged(self, one));
  for (stream_state* one = self->streams; one < end && one->info; ++one) {
    if (one->is_output && !one->is_active) TRY(collect(self, one));
  }
  for (stream_state* one = self->streams; one < end && one->info; ++one) {
    if (!one->is_output) TRY(feed(self, one));
  }
  return RC1000_OK;
}

/* A master of the design may use what the program has uploaded. */
static rc1000_status check_buffers_are_free(const rc1000_board* self, const stream_state* stream) {
  /* Only a master can use what was uploaded before its design was loaded. */
  const uint32_t* ends = directory_count(self, 'm') > 0 ? self->uploaded_end : self->recent_end;
  for (unsigned buffer = 0; buffer < 2; ++buffer) {
    const uint32_t address = address_of(stream, buffer);
    if (ends[address / RC1000_CARD_BANK_BYTES] <= address % RC1000_CARD_BANK_BYTES) continue;
    return rc1000_fail(RC1000_E_BUSY,
                       "the stream %s needs the banks from 0x%x to the end of that bank, and the "
                       "program has uploaded data there",
                       stream->info->name, address);
  }
  return RC1000_OK;
}

static rc1000_status start_streams(rc1000_board* self) {
  TRY(directory_read(self));
  unsigned ranks[2] = {0, 0};
  for (const item* one = self->items; one < self->items + self->item_count; ++one) {
    if (one->kind != 's' && one->kind != 'r') continue;
    const bool is_output = one->kind == 'r';
    stream_state* stream = &self->streams[one->number % MAX_STREAMS];
    if (!self->streams_are_started) *stream = (stream_state){one, is_output, ranks[is_output]++};
    TRY(check_buffers_are_free(self, stream));
  }
  if (self->streams_are_started) return RC1000_OK;
  self->streams_are_started = true;
  for (stream_state* one = self->streams; one < self->streams + MAX_STREAMS; ++one) {
    if (one->info && one->is_output) TRY(start_buffer(self, one, BUFFER_BYTES));
  }
  return RC1000_OK;
}

static rc1000_status find_stream(rc1000_board* self, const char* name, bool is_output,
                                 stream_state** stream) {
  const item* info = NULL;
  TRY(directory_find(self, is_output ? "r" : "s", is_output ? "output stream" : "input stream",
                     name, &info));
  *stream = &self->streams[info->number % MAX_STREAMS];
  return start_streams(self);
}

/* ---- Waiting ---- */

/* A sum that changes whenever a stream moves a byte. */
static rc1000_status read_progress(rc1000_board* self, uint64_t* progress) {
  *progress = 0;
  for (const stream_state* one = self->streams; one < self->streams + MAX_STREAMS && one->info;
       ++one) {
    uint32_t result = 0;
    TRY(read_result(self, one, &result));
    *progress += one->is_output ? result : -(uint64_t)result;
  }
  return RC1000_OK;
}

/* Waits until a buffer is done, and serves it. `is_silent` is set if instead no byte has moved for
 * the whole duration. */
static rc1000_status await_progress(rc1000_board* self, rc1000_time duration, bool* is_silent) {
  uint64_t before = 0;
  uint64_t after = 0;
  *is_silent = false;
  TRY(read_progress(self, &before));
  const rc1000_status status = bridge_await(self, RC1000_BRIDGE_IRQ_ENABLE_STREAM, duration);
  if (status == RC1000_OK) return streams_serve(self);
  if (status != RC1000_E_TIMEOUT) return status;
  TRY(read_progress(self, &after));
  *is_silent = after == before;
  return RC1000_OK;
}

static rc1000_status timed_out(rc1000_board* self, const char* awaited, const char* name) {
  return rc1000_timed_out(self->card.node,
                          "no stream has moved for %g ms (fpga.silence_limit), and %s%s",
                          (double)self->silence_limit / RC1000_MS, awaited, name);
}

/* The beat that feed() keeps back cannot be drained. */
static bool is_feeding(const rc1000_board* self) {
  for (const stream_state* one = self->streams; one < self->streams + MAX_STREAMS; ++one) {
    if (one->info && !one->is_output && one->is_active) return true;
  }
  return false;
}

static rc1000_status drain(rc1000_board* self, size_t backlog) {
  for (bool is_silent = false; backlog_of(self) > backlog && is_feeding(self);) {
    TRY(await_progress(self, self->silence_limit, &is_silent));
    if (is_silent) return timed_out(self, "the design has not taken all of its input", "");
  }
  return RC1000_OK;
}

/* Makes an output's partly filled buffer done, and downloads it. */
static rc1000_status stop_buffer(rc1000_board* self, stream_state* output) {
  const unsigned buffer = output->buffer;
  TRY(select_stream(self, output));
  TRY(bridge_write(self, RC1000_BRIDGE_STREAM_STOP, RC1000_BRIDGE_STREAM_STOP_STOP));
  for (bool is_silent = false; output->buffer == buffer;) {
    TRY(await_progress(self, self->silence_limit, &is_silent));
    if (is_silent) return timed_out(self, "the bridge has not stopped ", output->info->name);
  }
  return RC1000_OK;
}

/* A frame may have no end, so the wait is in short periods, after which the buffer is examined. */
static rc1000_status await_frame(rc1000_board* self, stream_state* output, size_t limit) {
  uint32_t core_hz = 0;
  const bool has_last = (output->info->flags & STREAM_HAS_LAST) != 0;
  const bool polls = !has_last || limit != SIZE_MAX;
  if (polls) TRY(rc1000_read32(self->card.board_bar, RC1000_BOARD_VCLK, &core_hz));
  const rc1000_time period = core_hz > 0 ? QUIET_CYCLES * RC1000_S / core_hz : self->silence_limit;
  for (rc1000_time silence = 0;;) {
    bool ends = false;
    if (queue_front(&output->queue, limit, &ends) == limit || ends) return RC1000_OK;
    bool is_silent = false;
    TRY(await_progress(self, period, &is_silent));
    silence = is_silent ? silence + period : 0;

    uint32_t received = 0;
    if (polls) TRY(read_result(self, output, &received));
    received &= RC1000_BRIDGE_STREAM_RESULT_BYTES;
    if (!has_last && is_silent && !is_feeding(self) && output->frame_bytes + received > 0) {
      self->times.quiet += period;
      TRY(stop_buffer(self, output));
      output->frame_bytes = 0;
      TRY(queue_commit(&output->queue, 0, true));
    } else if (received > 0 && output->queue.bytes + received >= limit) {
      TRY(stop_buffer(self, output));
    } else if (silence >= self->silence_limit) {
      return timed_out(self, "no frame has ended on ", output->info->name);
    }
  }
}

/* ---- The library's calls ---- */

static rc1000_status send(rc1000_board* self, const char* name, const void* data, size_t bytes,
                          bool is_last) {
  stream_state* input = NULL;
  uint8_t* room = NULL;
  if (!data && bytes > 0) return rc1000_fail(RC1000_E_ARGUMENT, "the pointer for the data is null");
  TRY(find_stream(self, name, false, &input));
  const size_t total = input->frame_bytes + bytes;
  if (is_last && (input->info->flags & STREAM_HAS_KEEP) == 0 && total % beat_bytes(input) != 0) {
    return rc1000_fail(
        RC1000_E_ARGUMENT,
        "%s has no TKEEP, so a frame must be a multiple of %zu bytes, not %zu; pad it",
        input->info->name, beat_bytes(input), total);
  }
  TRY(queue_reserve(&input->queue, bytes, &room));
  if (bytes > 0) memcpy(room, data, bytes);
  TRY(queue_commit(&input->queue, bytes, is_last && total > 0));
  input->frame_bytes = is_last ? 0 : total;
  return streams_serve(self);
}

static rc1000_status receive(rc1000_board* self, const char* name, size_t limit, bool waits,
                             rc1000_frame* frame) {
  stream_state* output = NULL;
  bool ends = false;
  TRY(find_stream(self, name, true, &output));
  if (waits) {
    TRY(await_frame(self, output, limit));
  } else if (output->queue.end_count == 0) {
    TRY(streams_serve(self));
  }
  frame->bytes = queue_front(&output->queue, limit, &ends);
  frame->data = queue_remove(&output->queue, frame->bytes, ends);
  frame->is_complete = ends;
  return RC1000_OK;
}

static rc1000_status clear(rc1000_frame* frame) {
  if (!frame) return rc1000_fail(RC1000_E_ARGUMENT, "the pointer for the frame is null");
  *frame = (rc1000_frame){NULL, 0, 1};
  return RC1000_OK;
}

rc1000_status rc1000_board_send_at(RC1000_SITE, rc1000_board* self, const char* stream,
                                   const void* data, size_t bytes, int is_last) {
  TRY(board_enter(self, file, line));
  return send(self, stream, data, bytes, is_last != 0);
}

rc1000_status rc1000_board_drain_at(RC1000_SITE, rc1000_board* self, size_t backlog) {
  TRY(board_enter(self, file, line));
  return drain(self, backlog);
}

rc1000_status rc1000_board_receive_at(RC1000_SITE, rc1000_board* self, const char* stream,
                                      size_t limit, int waits, rc1000_frame* frame) {
  TRY(board_enter(self, file, line));
  TRY(clear(frame));
  return receive(self, stream, limit, waits != 0, frame);
}

rc1000_status rc1000_board_stream_at(RC1000_SITE, rc1000_board* self, const void* data,
                                     size_t bytes, rc1000_frame* result) {
  TRY(board_enter(self, file, line));
  TRY(clear(result));
  TRY(directory_read(self));
  const size_t inputs = directory_count(self, 's');
  const size_t outputs = directory_count(self, 'r');
  if (inputs > 1 || outputs > 1) {
    return rc1000_fail(RC1000_E_ARGUMENT,
                       "the design has %zu input and %zu output streams; name them, with send and "
                       "receive",
                       inputs, outputs);
  }
  if (inputs > 0 || bytes > 0 || outputs == 0) {
    TRY(send(self, NULL, data, bytes, true));
    TRY(drain(self, 0));
    if (outputs == 0 || bytes == 0) return RC1000_OK;
  }
  return receive(self, NULL, SIZE_MAX, true, result);
}
