/* Reads the list of a bus design's ports and streams from its bridge. */
#include <stdio.h>
#include <stdlib.h>

#include "drivers/board/board_state.h"

#define WORD_BYTES 4U

static rc1000_status read_text(rc1000_board* self, char* text, uint32_t bytes) {
  for (uint32_t at = 0; at < bytes; at += WORD_BYTES) {
    uint32_t word = 0;
    TRY(bridge_read(self, RC1000_BRIDGE_DIRECTORY + at, &word));
    memcpy(text + at, &word, WORD_BYTES);
  }
  return RC1000_OK;
}

static void parse(rc1000_board* self) {
  for (char *line = self->directory, *end = NULL; (end = strchr(line, '\n')); line = end + 1) {
    *end = '\0';
    if (line == end) continue;
    item* one = &self->items[self->item_count++];
    one->kind = *line++;
    one->bits = (unsigned)strtoul(line, &line, 10);
    one->number = (unsigned)strtoul(line, &line, 10);
    one->flags = (unsigned)strtoul(line, &line, 10);
    one->name = line + (*line == ' ');
  }
}

rc1000_status directory_read(rc1000_board* self) {
  if (self->directory) return RC1000_OK;
  uint32_t bytes = 0;
  TRY(bridge_read(self, RC1000_BRIDGE_DIRECTORY_SIZE, &bytes));
  self->directory = calloc((size_t)bytes + WORD_BYTES, 1);
  self->items = calloc(bytes / 2 + 1, sizeof *self->items);
  const rc1000_status status =
      self->directory && self->items
          ? read_text(self, self->directory, bytes)
          : rc1000_fail(RC1000_E_MEMORY, "there is not enough memory for the design's directory");
  if (status == RC1000_OK && self->directory && self->items) {
    parse(self);
  } else {
    directory_forget(self);
  }
  return status;
}

void directory_forget(rc1000_board* self) {
  free(self->directory);
  free(self->items);
  self->directory = NULL;
  self->items = NULL;
  self->item_count = 0;
}

size_t directory_count(const rc1000_board* self, char kind) {
  size_t count = 0;
  for (size_t i = 0; i < self->item_count; ++i) count += self->items[i].kind == kind;
  return count;
}

rc1000_status directory_find(rc1000_board* self, const char* kinds, const char* noun,
                             const char* name, const item** found) {
  TRY(directory_read(self));
  char names[400] = "";
  size_t count = 0;
  for (size_t i = 0; i < self->item_count; ++i) {
    const item* one = &self->items[i];
    if (!one->name || !strchr(kinds, one->kind)) continue;
    *found = one;
    if (name && strcmp(name, one->name) == 0) return RC1000_OK;
    const size_t used = strlen(names);
    snprintf(names + used, sizeof names - used, "%s%s", count++ > 0 ? ", " : "", one->name);
  }
  if (count == 0) return rc1000_fail(RC1000_E_NOT_FOUND, "the design has no %s", noun);
  if (!name && count == 1) return RC1000_OK;
  if (!name) return rc1000_fail(RC1000_E_ARGUMENT, "name the %s; the design has: %s", noun, names);
  return rc1000_fail(RC1000_E_NOT_FOUND, "the design has no %s called %s; it has: %s", noun, name,
                     names);
}
