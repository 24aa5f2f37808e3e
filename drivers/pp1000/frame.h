/* Entry and exit code of each PP1000 call: locking, the caller's source line, and error reporting.
 *
 * The build puts this before every file of the library (-include), so that the card's code cites
 * that line too. */
#ifndef RC1000_DRIVERS_PP1000_FRAME_H
#define RC1000_DRIVERS_PP1000_FRAME_H

#define PP1000_NO_MACROS
#define PP1000_DECLARE_CARD_QUERIES
#pragma GCC visibility push(default)
#include "drivers/pp1000/pp1000.h"
#pragma GCC visibility pop

const char* frame_file(void);
int frame_line(void);
#define RC1000_HERE frame_file(), frame_line()
#include <rc1000/host.h>
#include <stdbool.h>

void frame_enter(const char* function);
/* False, at once, if a call is in progress. */
bool frame_try_enter(const char* function);

/* Ends the call, and returns its status. If that is an error, rc1000_error() explains it. */
PP1000_STATUS frame_leave(rc1000_status status);
PP1000_STATUS frame_leave_with(PP1000_STATUS status);

#endif
