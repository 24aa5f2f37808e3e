/* Drives blur.v as a program for the real card would: in C89, with only the PP1000 calls.
 * docs/pp1000.md explains how to build it. */
#include <stdio.h>
#include <stdlib.h>

#include "pp1000.h"

#define WIDTH 640
#define HEIGHT 480

/* Old programs declare this themselves; see pp1000.h. */
extern int PP1000_GetCardInfo(PP1000_HANDLE, PP1000_CARD_INFO*);

static void on_error(char* function, PP1000_STATUS status) {
  char text[512];
  PP1000StatusToString(status, text, sizeof text);
  fprintf(stderr, "%s: %s\n", function, text);
  exit(1);
}

int main(void) {
  PP1000_HANDLE card;
  PP1000_CHANNEL channel;
  PP1000_CARD_INFO info;
  unsigned char status;
  unsigned char* image = (unsigned char*)calloc(WIDTH, HEIGHT);
  unsigned char* blurred;
  int i;

  if (image == NULL) return 1;
  for (i = 0; i < WIDTH * HEIGHT; i++) image[i] = i % WIDTH < 4 ? 0 : 240;

  PP1000InstallErrorHandler(on_error);
  PP1000OpenFirstCard(&card);
  PP1000_GetCardInfo(card, &info);
  PP1000SetTimeout(card, 1000);
  PP1000SetClockRate(card, PP1000_MCLK, 25e6);
  PP1000ConfigureFromFile(card, "blur.bit");

  /* The image goes to bank 0 by DMA. */
  PP1000SetupDMAChannel(card, image, 0, WIDTH * HEIGHT, PP1000_PCI2LOCAL, &channel);
  PP1000RequestMemoryBank(card, 0x1);
  PP1000DoDMA(channel);
  PP1000ReleaseMemoryBank(card, 0x1);
  PP1000CloseDMAChannel(channel);

  PP1000WriteControl(card, WIDTH % 256);
  PP1000WriteControl(card, WIDTH / 256);
  PP1000WriteControl(card, HEIGHT % 256);
  PP1000WriteControl(card, HEIGHT / 256);
  PP1000ReadStatus(card, &status);

  /* The result is read in place, in bank 1. */
  PP1000RequestMemoryBank(card, 0x2);
  blurred = (unsigned char*)info.MemoryBase + info.RAMBankSpace[0];
  printf("The edge has become");
  for (i = 0; i < 6; i++) printf(" %d", blurred[i]);
  printf("\n");
  PP1000ReleaseMemoryBank(card, 0x2);

  PP1000CloseCard(card);
  free(image);
  return 0;
}
