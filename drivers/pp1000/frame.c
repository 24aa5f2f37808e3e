#include "drivers/pp1000/frame.h"

#include <pthread.h>
#include <stdio.h>

typedef void (*error_handler)(char* function, PP1000_STATUS status);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static error_handler installed;

static _Thread_local struct {
  const char* function;
  const char* file; /* null if the call came through no macro */
  int line;
  PP1000_STATUS failure; /* this thread's latest error */
} this_thread;

void pp1000_called_from(const char* file, int line) {
  this_thread.file = file;
  this_thread.line = line;
}

const char* frame_file(void) {
  return this_thread.file ? this_thread.file : this_thread.function;
}

int frame_line(void) {
  return this_thread.line;
}

void frame_enter(const char* function) {
  pthread_mutex_lock(&lock);
  this_thread.function = function;
}

bool frame_try_enter(const char* function) {
  this_thread.function = function;
  return pthread_mutex_trylock(&lock) == 0;
}

PP1000_STATUS frame_leave_with(PP1000_STATUS status) {
  const error_handler handler = installed;
  pp1000_called_from(NULL, 0);
  pthread_mutex_unlock(&lock);
  if (status == PP1000_SUCCESS) return status;

  this_thread.failure = status;
  char function[32]; /* the handler is allowed to write to it */
  snprintf(function, sizeof function, "%s", this_thread.function);
  if (handler) handler(function, status);
  return status;
}

PP1000_STATUS frame_leave(rc1000_status status) {
  switch (status) {
    case RC1000_OK:
      return frame_leave_with(PP1000_SUCCESS);
    case RC1000_E_ARGUMENT:
      return frame_leave_with(PP1000_INVALID_ARGUMENT);
    case RC1000_E_SETTING:
      return frame_leave_with(PP1000_INVALID_FILE);
    case RC1000_E_NOT_FOUND:
      return frame_leave_with(PP1000_NO_CARD);
    case RC1000_E_BUSY:
      return frame_leave_with(PP1000_CARD_IN_USE);
    case RC1000_E_TIMEOUT:
      return frame_leave_with(PP1000_TIMEOUT);
    case RC1000_E_DEADLOCK:
      return frame_leave_with(PP1000_DEADLOCK);
    case RC1000_E_BUS:
      return frame_leave_with(PP1000_BUS_ERROR);
    case RC1000_E_RULE:
      return frame_leave_with(PP1000_RULE_BROKEN);
    case RC1000_E_MEMORY:
      return frame_leave_with(PP1000_OUT_OF_MEMORY);
    default:
      return frame_leave_with(PP1000_INTERNAL_ERROR);
  }
}

PP1000_STATUS PP1000InstallErrorHandler(error_handler handler) {
  frame_enter(__func__);
  installed = handler;
  return frame_leave(RC1000_OK);
}

PP1000_STATUS PP1000StatusToString(PP1000_STATUS status, char* buffer, unsigned long size) {
  static const char* const kTexts[] = {[PP1000_SUCCESS] = "Success",
                                       [PP1000_INVALID_HANDLE] = "Invalid handle",
                                       [PP1000_INVALID_ARGUMENT] = "Invalid argument",
                                       [PP1000_NO_CARD] = "No card",
                                       [PP1000_CARD_IN_USE] = "Card in use",
                                       [PP1000_INVALID_FILE] = "Invalid file",
                                       [PP1000_TIMEOUT] = "Timeout",
                                       [PP1000_DEADLOCK] = "Deadlock",
                                       [PP1000_BUS_ERROR] = "Bus error",
                                       [PP1000_RULE_BROKEN] = "Rule broken",
                                       [PP1000_OUT_OF_MEMORY] = "Out of memory",
                                       [PP1000_INTERNAL_ERROR] = "Internal error"};
  /* Error handlers call this function, so its own errors do not invoke the handler. */
  if (!buffer || size == 0) return PP1000_INVALID_ARGUMENT;
  if ((unsigned)status >= sizeof kTexts / sizeof *kTexts) {
    snprintf(buffer, size, "Unknown status %d", (int)status);
    return PP1000_INVALID_ARGUMENT;
  }
  if (status != PP1000_SUCCESS && status == this_thread.failure) {
    snprintf(buffer, size, "%s: %s", kTexts[status], rc1000_error());
  } else {
    snprintf(buffer, size, "%s", kTexts[status]);
  }
  return PP1000_SUCCESS;
}
