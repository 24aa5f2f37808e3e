/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Driver for the Celoxica RC1000, with a counter-mode design in its FPGA.
 *
 * chardev.c and skcipher.c submit jobs to job.c, which transfers data with
 * dma.c and sends commands with shell.c. Both of those use card.c to wait for
 * the hardware.
 */
#ifndef RC1000_H
#define RC1000_H

#include <linux/completion.h>
#include <linux/interrupt.h>
#include <linux/kref.h>
#include <linux/miscdevice.h>
#include <linux/mutex.h>
#include <linux/pci.h>
#include <linux/scatterlist.h>

#include <rc1000/card.h>
#include <rc1000/ciphers.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/plx9080.h>

#define RC1000_CHAIN_LINKS	1023

/* A DMA descriptor of the PLX 9080. */
struct rc1000_link {
	__le32 pci_address;
	__le32 local_address;
	__le32 bytes;
	__le32 next;
};

/* The coherent memory that the card reads. @zeros is the source of a last block's padding. */
struct rc1000_chain {
	struct rc1000_link links[RC1000_CHAIN_LINKS];
	u8 zeros[RC1000_BLOCK_BYTES];
};

/**
 * struct rc1000 - one card
 * @ref: reference count, held by the PCI binding, each open file and each request
 * @lock: held for a job; guards the hardware, @chain and @gone
 * @gone: the card is unbound or removed; only @ref, @lock, @cipher, @lanes and @key_sizes
 *	may then be used
 * @pdev: its PCI device
 * @plx: the PLX 9080's registers
 * @board: the board's registers
 * @interrupted: completed by the interrupt handler
 * @chain: the descriptors
 * @chain_dma: their bus address
 * @cipher: the design's cipher, one of RC1000_CIPHER_*
 * @lanes: the design's number of lanes, 1 to 4
 * @key_sizes: the key sizes that the design supports, a bit for each RC1000_KEY_*
 * @max_segment: the maximum length of one DMA segment, in bytes
 * @id: the N of /dev/rc1000-N
 * @name: the name of the device node
 * @misc: the misc device that provides the node
 * @aes_node: entry in the list of cards that provide ctr(aes)
 */
struct rc1000 {
	struct kref ref;
	struct mutex lock;	/* see above */
	bool gone;

	struct pci_dev *pdev;
	void __iomem *plx;
	void __iomem *board;
	struct completion interrupted;
	struct rc1000_chain *chain;
	dma_addr_t chain_dma;

	u8 cipher;
	u8 lanes;
	u8 key_sizes;
	unsigned int max_segment;

	int id;
	char name[20];
	struct miscdevice misc;
	struct list_head aes_node;
};

/* One counter-mode request. @src and @dst are not yet mapped for DMA, and may be the same. */
struct rc1000_job {
	const u8 *key;
	unsigned int key_bytes;
	u8 *counter;
	struct scatterlist *src;
	struct scatterlist *dst;
	unsigned int bytes;
};

/* A position in a mapped scatterlist. */
struct rc1000_cursor {
	struct scatterlist *sg;
	unsigned int offset;
};

extern unsigned int rc1000_timeout_ms;

/* card.c */
void rc1000_put(struct rc1000 *card);
irqreturn_t rc1000_interrupt(int irq, void *data);
void rc1000_mask_interrupt(struct rc1000 *card);
int rc1000_sleep(struct rc1000 *card);
int rc1000_poll(struct rc1000 *card, unsigned int offset, u32 mask, u32 wanted);
int rc1000_take_banks(struct rc1000 *card, u32 banks);
void rc1000_release_banks(struct rc1000 *card, u32 banks);

/* dma.c */
int rc1000_dma(struct rc1000 *card, struct rc1000_cursor *host, u32 local,
	       unsigned int bytes, bool to_host);
void rc1000_dma_stop(struct rc1000 *card);

/* shell.c */
int rc1000_shell_check_parameters(void);
int rc1000_shell_reset(struct rc1000 *card);
int rc1000_shell_identify(struct rc1000 *card);
bool rc1000_shell_takes_key(const struct rc1000 *card, unsigned int bytes);
int rc1000_shell_load_key(struct rc1000 *card, const u8 *key, unsigned int bytes);
int rc1000_shell_arm(struct rc1000 *card, unsigned int lane, const u8 *counter, u32 blocks);
int rc1000_shell_start(struct rc1000 *card, u32 lanes);
int rc1000_shell_await(struct rc1000 *card, u32 lanes, u32 *finished);

/* job.c */
int rc1000_reset(struct rc1000 *card);
int rc1000_run(struct rc1000 *card, const struct rc1000_job *job);

/* chardev.c */
int rc1000_chardev_add(struct rc1000 *card);
void rc1000_chardev_remove(struct rc1000 *card);

/* skcipher.c */
int rc1000_skcipher_add(struct rc1000 *card);
void rc1000_skcipher_remove(struct rc1000 *card);
int rc1000_skcipher_init(void);
void rc1000_skcipher_exit(void);

#endif
