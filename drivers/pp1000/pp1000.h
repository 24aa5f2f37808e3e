/* The RC1000's original host calls, over the simulated card (docs/pp1000.md).
 *
 * They follow the way that openly published programs use them. Numeric values, messages and most
 * status names are this project's own, so a program must be compiled again.
 *
 * This is C89, and includes no other header: some old programs declare library functions
 * themselves. Calls from several threads are served one at a time. */
#ifndef PP1000_H
#define PP1000_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  PP1000_SUCCESS = 0,
  PP1000_INVALID_HANDLE = 1,
  PP1000_INVALID_ARGUMENT = 2,
  PP1000_NO_CARD = 3,
  PP1000_CARD_IN_USE = 4,
  PP1000_INVALID_FILE = 5, /* a design file, or the settings */
  PP1000_TIMEOUT = 6,
  PP1000_DEADLOCK = 7, /* nothing can ever end the wait */
  PP1000_BUS_ERROR = 8,
  PP1000_RULE_BROKEN = 9, /* the checker has printed the rule on standard error */
  PP1000_OUT_OF_MEMORY = 10,
  PP1000_INTERNAL_ERROR = 11
} PP1000_STATUS;

/* Tokens, not addresses: a null or stale one is PP1000_INVALID_HANDLE. */
typedef struct pp1000_card* PP1000_HANDLE;
typedef struct pp1000_channel* PP1000_CHANNEL;

#define PP1000_MCLK 0
#define PP1000_VCLK 1

#define PP1000_PCI2LOCAL 0
#define PP1000_LOCAL2PCI 1

#define PP1000_BANKS 4
#define PP1000_XCV2000E 2000

typedef struct {
  unsigned long CardID;
  unsigned long Count; /* the number of cards with that id: always 1 */
} PP1000_DEVICE_COUNT;

typedef struct {
  unsigned long CardID;
  unsigned long FPGAType;
  unsigned long RAMBankSpace[PP1000_BANKS]; /* in bytes */
  unsigned int* MemoryBase;                 /* all the SRAM; use only the banks that you hold */
} PP1000_CARD_INFO;

/* A card's id is its position on the bus, from 0. PP1000OpenFirstCard() opens the card with the
 * lowest id that is not open yet.
 *
 * Opening resets the design, lowers GPO and clears the timeout. The card keeps its design and its
 * SRAM from one opening to the next. Closing ends its channels and releases its banks. */
PP1000_STATUS PP1000OpenFirstCard(PP1000_HANDLE* handle);
PP1000_STATUS PP1000OpenCard(unsigned long id, PP1000_HANDLE* handle);
PP1000_STATUS PP1000CloseCard(PP1000_HANDLE handle);

/* Limits waits for the ports and the SRAM banks, in simulated time. 0 means no timeout. */
PP1000_STATUS PP1000SetTimeout(PP1000_HANDLE handle, unsigned long milliseconds);
PP1000_STATUS PP1000SetClockRate(PP1000_HANDLE handle, int which, double hertz);

/* `path` is a design file (a shared library with the Verilated RTL) from `rc1000 design build`, and
 * may have any name. If the path does not exist, its file name is looked up in the working
 * directory. Both slashes and backslashes count as separators. */
PP1000_STATUS PP1000ConfigureFromFile(PP1000_HANDLE handle, const char* path);

/* Bit n is bank n. A request waits for the grant, and is withdrawn if it fails. */
PP1000_STATUS PP1000RequestMemoryBank(PP1000_HANDLE handle, unsigned long mask);
PP1000_STATUS PP1000ReleaseMemoryBank(PP1000_HANDLE handle, unsigned long mask);
PP1000_STATUS PP1000GetBankStatus(PP1000_HANDLE handle, short* host, short* fpga);

/* The buffer may be any memory. The program may use it at any time except during PP1000DoDMA(),
 * which returns when the transfer is over. `offset` is in bytes from the start of bank 0. */
PP1000_STATUS PP1000SetupDMAChannel(PP1000_HANDLE handle, void* buffer, unsigned long offset,
                                    unsigned long bytes, int direction, PP1000_CHANNEL* channel);
PP1000_STATUS PP1000DoDMA(PP1000_CHANNEL channel);
PP1000_STATUS PP1000CloseDMAChannel(PP1000_CHANNEL channel);

/* These wait until the FPGA has taken the byte, or has sent one. */
PP1000_STATUS PP1000WriteControl(PP1000_HANDLE handle, unsigned char byte);
PP1000_STATUS PP1000ReadStatus(PP1000_HANDLE handle, unsigned char* byte);

/* Through its macro, PP1000ReadGPI() takes a pointer to any kind of integer. */
PP1000_STATUS PP1000SetGPO(PP1000_HANDLE handle, int level);
PP1000_STATUS PP1000ReadGPI(PP1000_HANDLE handle, unsigned char* level);

/* The handler is called before a call returns an error. Null removes it. */
PP1000_STATUS PP1000InstallErrorHandler(void (*handler)(char* function, PP1000_STATUS status));
/* For the status of the calling thread's latest error, the text also gives its cause. */
PP1000_STATUS PP1000StatusToString(PP1000_STATUS status, char* buffer, unsigned long size);

/* Some programs declare these two themselves, with other types. */
#ifdef PP1000_DECLARE_CARD_QUERIES
/* Works before any card is open. The caller frees the array, which has `total` entries. */
PP1000_STATUS PP1000_GetCards(unsigned long* total, PP1000_DEVICE_COUNT** cards);
PP1000_STATUS PP1000_GetCardInfo(PP1000_HANDLE handle, PP1000_CARD_INFO* info);
#endif

/* ---- The rest lets the checker cite the program's own lines. ---- */

void pp1000_called_from(const char* file, int line);
PP1000_STATUS pp1000_read_gpi(PP1000_HANDLE handle, void* level, unsigned long size);

#ifndef PP1000_NO_MACROS
#define PP1000_CITED(call) (pp1000_called_from(__FILE__, __LINE__), call)
#define PP1000OpenFirstCard(a) PP1000_CITED(PP1000OpenFirstCard(a))
#define PP1000OpenCard(a, b) PP1000_CITED(PP1000OpenCard(a, b))
#define PP1000CloseCard(a) PP1000_CITED(PP1000CloseCard(a))
#define PP1000SetClockRate(a, b, c) PP1000_CITED(PP1000SetClockRate(a, b, c))
#define PP1000ConfigureFromFile(a, b) PP1000_CITED(PP1000ConfigureFromFile(a, b))
#define PP1000RequestMemoryBank(a, b) PP1000_CITED(PP1000RequestMemoryBank(a, b))
#define PP1000ReleaseMemoryBank(a, b) PP1000_CITED(PP1000ReleaseMemoryBank(a, b))
#define PP1000GetBankStatus(a, b, c) PP1000_CITED(PP1000GetBankStatus(a, b, c))
#define PP1000DoDMA(a) PP1000_CITED(PP1000DoDMA(a))
#define PP1000WriteControl(a, b) PP1000_CITED(PP1000WriteControl(a, b))
#define PP1000ReadStatus(a, b) PP1000_CITED(PP1000ReadStatus(a, b))
#define PP1000SetGPO(a, b) PP1000_CITED(PP1000SetGPO(a, b))
#define PP1000ReadGPI(a, b) PP1000_CITED(pp1000_read_gpi(a, b, sizeof *(b)))
#endif

#ifdef __cplusplus
}
#endif

#endif
