/* The PP1000 calls, as old programs use them. The argument names a scenario, which runs in a folder
 * that has the design file blur.bit, and real.bit, which is not a design file. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PP1000_DECLARE_CARD_QUERIES
#include "pp1000.h"

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == PP1000_SUCCESS)

enum { BANK_BYTES = 0x200000, SRAM_BYTES = 4 * BANK_BYTES };

static PP1000_HANDLE card;
static char last_error[600];

static void expect(int holds, const char* text, int line) {
  if (holds) return;
  fprintf(stderr, "pp1000_calls.c:%d: %s is false. The last error was: %s\n", line, text,
          last_error);
  exit(1);
}

static void record_error(char* function, PP1000_STATUS status) {
  char text[512];
  PP1000StatusToString(status, text, sizeof text);
  snprintf(last_error, sizeof last_error, "%s: %s", function, text);
}

static PP1000_STATUS move(void* buffer, unsigned long offset, unsigned long bytes, int direction) {
  PP1000_CHANNEL channel;
  OK(PP1000SetupDMAChannel(card, buffer, offset, bytes, direction, &channel));
  const PP1000_STATUS status = PP1000DoDMA(channel);
  OK(PP1000CloseDMAChannel(channel));
  return status;
}

static void queries(void) {
  PP1000_CARD_INFO info;
  short host = -1;
  short fpga = -1;
  long level = -1;
  OK(PP1000_GetCardInfo(card, &info));
  EXPECT(info.RAMBankSpace[0] == BANK_BYTES && info.RAMBankSpace[3] == BANK_BYTES);
  OK(PP1000RequestMemoryBank(card, 0x9));
  OK(PP1000ReleaseMemoryBank(card, 0x1));
  OK(PP1000GetBankStatus(card, &host, &fpga));
  EXPECT(host == 0x8 && fpga == 0);
  OK(PP1000SetGPO(card, 1));
  OK(PP1000ReadGPI(card, &level));
  EXPECT(level == 0);
}

/* With no design, into all four banks, from an odd address, and twice through one channel. */
static void whole_board(void) {
  static unsigned char out[SRAM_BYTES + 1];
  static unsigned char back[SRAM_BYTES];
  PP1000_CHANNEL up;
  PP1000_CARD_INFO info;
  OK(PP1000SetupDMAChannel(card, out + 1, 0, SRAM_BYTES, PP1000_PCI2LOCAL, &up));
  OK(PP1000RequestMemoryBank(card, 0xF));
  for (unsigned round = 1; round <= 2; ++round) {
    for (unsigned long i = 0; i < SRAM_BYTES; ++i) out[1 + i] = (unsigned char)(i * round % 251);
    OK(PP1000DoDMA(up));
  }
  OK(PP1000_GetCardInfo(card, &info));
  EXPECT(memcmp(info.MemoryBase, out + 1, SRAM_BYTES) == 0);
  info.MemoryBase[BANK_BYTES / 4] = 0x04030201;
  OK(move(back, BANK_BYTES - 1, 6, PP1000_LOCAL2PCI));
  EXPECT(back[0] == out[BANK_BYTES] && memcmp(back + 1, "\1\2\3\4", 4) == 0 && back[6] == 0);

  /* The card keeps its SRAM, and closing ends the channel. */
  OK(PP1000CloseCard(card));
  EXPECT(PP1000DoDMA(up) == PP1000_INVALID_HANDLE);
  OK(PP1000OpenFirstCard(&card));
  OK(PP1000RequestMemoryBank(card, 0x8));
  OK(move(back, SRAM_BYTES - 16, 16, PP1000_LOCAL2PCI));
  EXPECT(memcmp(back, out + 1 + SRAM_BYTES - 16, 16) == 0);
}

static void timeouts(void) {
  static unsigned char image[1000 * 1000];
  unsigned char status = 0;
  short host = 0;
  short fpga = 0;
  OK(PP1000ConfigureFromFile(card, "C:\\Handel-C\\EDIF\\blur.bit"));
  EXPECT(PP1000ReadStatus(card, &status) == PP1000_DEADLOCK);
  OK(PP1000RequestMemoryBank(card, 0x1));
  OK(move(image, 0, sizeof image, PP1000_PCI2LOCAL));
  OK(PP1000ReleaseMemoryBank(card, 0x1));

  /* A million pixels take 30.3 ms at 33 MHz. */
  OK(PP1000SetTimeout(card, 4));
  for (int i = 0; i < 4; ++i) OK(PP1000WriteControl(card, i % 2 ? 1000 / 256 : 1000 % 256));
  EXPECT(PP1000RequestMemoryBank(card, 0x6) == PP1000_TIMEOUT);
  OK(PP1000GetBankStatus(card, &host, &fpga));
  EXPECT(host == 0 && fpga == 0x3);
  int timeouts = 0;
  while (PP1000ReadStatus(card, &status) == PP1000_TIMEOUT) ++timeouts;
  EXPECT(timeouts == 6 && status == 1);
}

/* With pci.cards=3. Card 0 is open already. */
static void three_cards(void) {
  PP1000_HANDLE cards[3] = {card};
  PP1000_HANDLE spare;
  PP1000_CHANNEL up[3];
  PP1000_CARD_INFO info;
  unsigned words[3] = {11, 22, 33};
  OK(PP1000OpenCard(2, &cards[2]));
  OK(PP1000OpenFirstCard(&cards[1]));
  EXPECT(PP1000OpenFirstCard(&spare) == PP1000_CARD_IN_USE);
  EXPECT(PP1000OpenCard(1, &spare) == PP1000_CARD_IN_USE);
  EXPECT(PP1000OpenCard(3, &spare) == PP1000_NO_CARD);
  for (unsigned id = 0; id < 3; ++id) {
    OK(PP1000RequestMemoryBank(cards[id], 0x1));
    OK(PP1000SetupDMAChannel(cards[id], &words[id], 0, 4, PP1000_PCI2LOCAL, &up[id]));
  }
  for (unsigned id = 0; id < 3; ++id) OK(PP1000DoDMA(up[id]));
  for (unsigned id = 0; id < 3; ++id) {
    OK(PP1000_GetCardInfo(cards[id], &info));
    EXPECT(info.CardID == id && info.MemoryBase[0] == words[id]);
  }

  /* Closing a card closes only its own channels. */
  OK(PP1000CloseCard(cards[1]));
  EXPECT(PP1000DoDMA(up[1]) == PP1000_INVALID_HANDLE);
  OK(PP1000DoDMA(up[2]));
  OK(PP1000OpenCard(1, &cards[1]));
}

static void mistakes(void) {
  PP1000_HANDLE second;
  PP1000_CHANNEL channel;
  char byte = 0;
  char text[8];
  EXPECT(PP1000OpenFirstCard(&second) == PP1000_CARD_IN_USE);
  EXPECT(PP1000SetGPO(NULL, 1) == PP1000_INVALID_HANDLE);
  EXPECT(PP1000DoDMA((PP1000_CHANNEL)card) == PP1000_INVALID_HANDLE);
  EXPECT(PP1000ReadStatus(card, NULL) == PP1000_INVALID_ARGUMENT);
  EXPECT(PP1000RequestMemoryBank(card, 0x10) == PP1000_INVALID_ARGUMENT);
  EXPECT(PP1000SetupDMAChannel(card, &byte, SRAM_BYTES, 1, PP1000_PCI2LOCAL, &channel) ==
         PP1000_INVALID_ARGUMENT);
  EXPECT(PP1000SetClockRate(card, PP1000_VCLK, 20) == PP1000_INVALID_ARGUMENT);
  EXPECT(strcmp(last_error,
                "PP1000SetClockRate: Invalid argument: 20 Hz is outside the clock chip's range, "
                "400kHz to 100MHz") == 0);
  EXPECT(PP1000ConfigureFromFile(card, "real.bit") == PP1000_INVALID_FILE);
  EXPECT(strstr(last_error, "rc1000 design build") != NULL);
  OK(PP1000StatusToString(PP1000_TIMEOUT, text, 5));
  EXPECT(strcmp(text, "Time") == 0);
  EXPECT(PP1000WriteControl(card, 1) == PP1000_RULE_BROKEN); /* there is no design */
  OK(PP1000ConfigureFromFile(card, "aes"));

  OK(PP1000InstallErrorHandler(NULL));
  last_error[0] = '\0';
  OK(PP1000CloseCard(card));
  EXPECT(PP1000CloseCard(card) == PP1000_INVALID_HANDLE && last_error[0] == '\0');
}

static void trespass_by_dma(void) {
  char word[] = "word";
  char back[] = "....";
  OK(move(word, 0, 4, PP1000_PCI2LOCAL));
  OK(move(back, 0, 4, PP1000_LOCAL2PCI));
  EXPECT(strcmp(word, back) == 0);
}

static void trespass_by_pointer(void) {
  PP1000_CARD_INFO info;
  OK(PP1000_GetCardInfo(card, &info));
  info.MemoryBase[3 * BANK_BYTES / 4] = 5;
  OK(PP1000RequestMemoryBank(card, 0x8));
  EXPECT(info.MemoryBase[3 * BANK_BYTES / 4] == 5);
}

/* Many programs ignore the returned status. */
static void endless_loop(void) {
  unsigned char status = 0;
  OK(PP1000ConfigureFromFile(card, "blur.bit"));
  PP1000SetTimeout(card, 1000);
  while (status == 0) PP1000ReadStatus(card, &status);
}

int main(int argc, char** argv) {
  static const struct {
    const char* name;
    void (*run)(void);
  } kScenarios[] = {{"queries", queries},
                    {"whole_board", whole_board},
                    {"timeouts", timeouts},
                    {"three_cards", three_cards},
                    {"mistakes", mistakes},
                    {"trespass_by_dma", trespass_by_dma},
                    {"trespass_by_pointer", trespass_by_pointer},
                    {"endless_loop", endless_loop}};
  unsigned long total = 0;
  PP1000_DEVICE_COUNT* cards = NULL;
  OK(PP1000InstallErrorHandler(record_error));
  OK(PP1000_GetCards(&total, &cards));
  EXPECT(total == (argc > 1 && strcmp(argv[1], "three_cards") == 0 ? 3 : 1));
  for (unsigned long i = 0; i < total; ++i) EXPECT(cards[i].CardID == i && cards[i].Count == 1);
  free(cards);

  OK(PP1000OpenFirstCard(&card));
  for (size_t i = 0; i < sizeof kScenarios / sizeof *kScenarios; ++i) {
    if (argc < 2 || strcmp(argv[1], kScenarios[i].name) != 0) continue;
    kScenarios[i].run();
    return 0;
  }
  return 2;
}
